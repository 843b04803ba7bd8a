// A number of configurations, which may be far past 2^64.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>
#include <utility>

namespace settle {

class Count {
 public:
  Count(std::uint64_t value = 0) : digits_(std::to_string(value)) {}
  // They must be decimal digits, with no zeros before the number.
  static Count of_digits(std::string digits) {
    Count count;
    count.digits_ = std::move(digits);
    return count;
  }

  const std::string& digits() const { return digits_; }
  // It is exact up to 2^64.
  long double rounded() const { return std::strtold(digits_.c_str(), nullptr); }
  friend bool operator==(const Count&, const Count&) = default;

 private:
  std::string digits_;
};

}  // namespace settle
