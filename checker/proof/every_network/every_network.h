// An older place of prove_on_every_network(), which the program still includes.
#pragma once

#include "checker/exhaustion/check.h"
