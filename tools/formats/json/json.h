// JSON with its keys in the order of writing. Only source files include the whole library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/count.h"

namespace settle {

using Json = nlohmann::ordered_json;

inline constexpr int json_format = 1;
// The version of the language's meaning, by which a report's sources are read. A report without one
// has the first.
inline constexpr int json_semantics = 2;

std::string json_line(const Json& json);  // with its line break
// The same in parts, each of whole characters, so that a long text is never held as one.
void write_json_line(const Json& json, const std::function<void(std::string_view)>& take);

// An array that keeps its items as the text that they are written as, since a tree takes twenty
// times the memory. Its elements are runs of items, so only the functions above and Field can read
// it. It counts its work for the Supervision.
Json packed_array(std::size_t size, const std::function<Json(std::size_t)>& item);

// A number with all its digits. Past 2^64 only the functions above can write it, and a reader
// rounds it. From 10^308 on, where a reader would refuse it, it is a string.
Json json_of(const Count& count);

// Reserves space for keys. An object that grows copies all its values, which is slow if one is a
// trace.
Json with_room(Json object, std::size_t keys = 32);

// One value. Throws Error, which calls the text `name`.
Json parse_json(std::string_view text, const std::string& name);

// A place in a JSON document that is being read. A value of the wrong shape throws an Error that
// names the place.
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

// What json_of wrote, whether or not it has been text since.
long double count_in(const Field& field);

}  // namespace settle
