// A place in a JSON document that is being read. A value of the wrong shape throws an Error that
// names the place.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tools/formats/json/json.h"

namespace settle {

class Field {
 public:
  Field(const Json& json, std::string path) : json_(&json), path_(std::move(path)) {}

  const Json& json() const { return *json_; }
  bool is_text() const;
  bool is_object() const;

  Field operator[](const std::string& key) const;
  std::optional<Field> find(const std::string& key) const;  // nullopt if it is absent or null
  bool flag(const std::string& key) const;                  // false if it is absent
  std::vector<Field> items() const;
  std::vector<Field> items(std::size_t count) const;
  std::vector<std::pair<std::string, Field>> members() const;

  std::string text() const;
  double number() const;
  std::int64_t integer(std::int64_t least = std::numeric_limits<std::int64_t>::min(),
                       std::int64_t greatest = std::numeric_limits<std::int64_t>::max()) const;
  int index() const;  // from 0 up

  [[noreturn]] void refuse(const std::string& complaint) const;

 private:
  Field part(const Json& json, std::string path) const;

  const Json* json_;
  std::shared_ptr<const Json> unpacked_;  // what holds the value, if that was in a packed array
  std::string path_;
};

}  // namespace settle
