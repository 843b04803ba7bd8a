// JSON with its keys in the order of writing. Only source files include the whole library.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace settle {

using Json = nlohmann::ordered_json;

inline constexpr int json_format = 1;
// The version of the language's meaning, by which a report's sources are read. A report without one
// has the first.
inline constexpr int json_semantics = 2;

std::string json_line(const Json& json);  // with its line break

// Reserves space for keys. An object that grows copies all its values, which is slow if one is a
// trace.
Json with_room(Json object, std::size_t keys = 32);

// One value. Throws Error, which calls the text `name`.
Json parse_json(std::string_view text, const std::string& name);

}  // namespace settle
