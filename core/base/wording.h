// Formats numbers and lists for messages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/count.h"

namespace settle {

std::string grouped(const Count& number);  // such as "262,144"
// "1 step" or "2 steps". The plural is `noun` with an s unless it is given.
std::string counted(const Count& number, std::string_view noun, std::string_view plural = {});
std::string describe_bytes(double bytes);  // such as "1.5 GiB"

std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

}  // namespace settle
