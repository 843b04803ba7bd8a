// An older place of prove(), which the program still includes.
#pragma once

#include "checker/exhaustion/check.h"
