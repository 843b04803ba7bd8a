#include "tools/formats/json/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "checker/runtime/memory.h"
#include "core/base/error.h"
#include "core/base/supervision.h"
#include "core/base/wording.h"

namespace settle {
namespace {

// The library copies and prints values by recursion, and looks for a key by going through them all.
constexpr std::size_t deepest = 200;
constexpr int most_keys = 10'000;

// Refuses what the library would crash on, take hours over, or need too much memory for.
void check_shape(std::string_view text, const std::string& name) {
  constexpr std::uint64_t bytes_per_value = 48;
  constexpr std::uint64_t small_tree = std::uint64_t{64} << 20;
  std::vector<int> keys;  // of each open array or object
  std::uint64_t values = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == '[' || c == '{' || c == ',' || c == ':') ++values;
    if (c == '[' || c == '{') keys.push_back(0);
    if (keys.size() > deepest)
      throw Error(fmt::format("{} nests more than {} deep", name, deepest));
    if (keys.empty()) continue;
    if (c == ':' && ++keys.back() > most_keys) {
      throw Error(fmt::format("{} has an object with more than {} keys", name, most_keys));
    }
    if (c == ']' || c == '}') keys.pop_back();
  }
  const std::uint64_t bytes = 2 * text.size() + values * bytes_per_value;
  const std::uint64_t limit = MemoryLimit::of_this_thread();
  if (bytes > std::max(small_tree, memory_left_under(limit))) {
    throw Unfinished(
        Unfinished::Cause::memory,
        fmt::format("out of memory: {} would take about {} to read, and the limit is {}", name,
                    describe_bytes(static_cast<double>(bytes)),
                    describe_bytes(static_cast<double>(limit))));
  }
}

constexpr std::size_t bytes_of_a_part = 1 << 16;

// The library's own writer would not take the runs of a packed array as text.
class JsonText {
 public:
  // If it is set, `take` gets the text whenever that is long enough.
  explicit JsonText(std::function<void(std::string_view)> take = {}) : take_(std::move(take)) {}

  void add(const Json& json) {
    if (json.is_object()) {
      text += '{';
      const char* comma = "";
      for (const auto& [key, value] : json.get_ref<const Json::object_t&>()) {
        text += std::exchange(comma, ",");
        add_string(key);
        text += ':';
        add(value);
      }
      text += '}';
    } else if (json.is_array()) {
      text += '[';
      const char* comma = "";
      for (const Json& item : json.get_ref<const Json::array_t&>()) {
        text += std::exchange(comma, ",");
        add(item);
      }
      text += ']';
    } else {
      add_leaf(json);
    }
    if (take_ && text.size() >= bytes_of_a_part) take_(std::exchange(text, {}));
  }

  std::string text;

 private:
  // Each call of the library's writer takes far longer than a short value does here.
  void add_leaf(const Json& json) {
    if (json.is_binary()) {
      const Json::binary_t& run = json.get_binary();
      text.append(reinterpret_cast<const char*>(run.data()), run.size());
    } else if (json.is_string()) {
      add_string(json.get_ref<const std::string&>());
    } else if (json.is_number_unsigned()) {
      text += std::to_string(json.get<std::uint64_t>());
    } else if (json.is_number_integer()) {
      text += std::to_string(json.get<std::int64_t>());
    } else if (json.is_boolean()) {
      text += json.get<bool>() ? "true" : "false";
    } else {
      text += json.is_null() ? "null" : json.dump();
    }
  }

  void add_string(const std::string& string) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (std::ranges::all_of(string, is_plain)) {
      text.append(1, '"').append(string) += '"';
    } else {
      text += Json(string).dump(-1, ' ', false, Json::error_handler_t::replace);
    }
  }

  std::function<void(std::string_view)> take_;
};

}  // namespace

std::string json_line(const Json& json) {
  JsonText line;
  line.add(json);
  return std::move(line.text += '\n');
}

void write_json_line(const Json& json, const std::function<void(std::string_view)>& take) {
  JsonText line(take);
  line.add(json);
  take(line.text + '\n');
}

Json packed_array(std::size_t size, const std::function<Json(std::size_t)>& item) {
  Json runs = Json::array();
  JsonText run;
  for (std::size_t i = 0; i < size; ++i) {
    Supervision::tick(4);
    if (!run.text.empty()) run.text += ',';
    run.add(item(i));
    if (run.text.size() < bytes_of_a_part && i + 1 < size) continue;
    runs.push_back(Json::binary(std::vector<std::uint8_t>(run.text.begin(), run.text.end())));
    run.text.clear();
  }
  return runs;
}

Json json_of(const Count& count) {
  if (count.rounded() < 0x1p64L) return static_cast<std::uint64_t>(count.rounded());
  if (count.rounded() >= 1e308L) return count.digits();
  return Json::binary(std::vector<std::uint8_t>(count.digits().begin(), count.digits().end()));
}

long double count_in(const Field& field) {
  if (field.is_text()) return Count::of_digits(field.text()).rounded();
  if (!field.json().is_binary() && !field.json().is_number()) field.refuse("must be a number");
  return std::strtold(json_line(field.json()).c_str(), nullptr);
}

Json with_room(Json object, std::size_t keys) {
  object.get_ref<Json::object_t&>().reserve(keys);
  return object;
}

Json parse_json(std::string_view text, const std::string& name) {
  check_shape(text, name);
  try {
    return Json::parse(text);
  } catch (const Json::exception& failure) {
    const std::string_view message = failure.what();
    throw Error(
        fmt::format("{} is not JSON: {}", name, message.substr(message.find(' ') + 1, 200)));
  }
}

bool Field::is_text() const { return json_->is_string(); }
bool Field::is_object() const { return json_->is_object(); }

Field Field::part(const Json& json, std::string path) const {
  Field field(json, std::move(path));
  field.unpacked_ = unpacked_;
  return field;
}

Field Field::operator[](const std::string& key) const {
  if (!is_object()) refuse("must be an object");
  const auto found = json_->find(key);
  if (found == json_->end()) refuse("has no \"" + key + "\"");
  return part(*found, path_ + "." + key);
}

std::optional<Field> Field::find(const std::string& key) const {
  if (is_object() && !json_->contains(key)) return std::nullopt;
  Field member = (*this)[key];
  return member.json().is_null() ? std::nullopt : std::optional(std::move(member));
}

bool Field::flag(const std::string& key) const {
  const std::optional<Field> member = find(key);
  if (member && !member->json().is_boolean()) member->refuse("must be true or false");
  return member && member->json().get<bool>();
}

std::vector<Field> Field::items() const {
  if (!json_->is_array()) refuse("must be an array");
  std::vector<Field> items;
  const auto add = [&](const Json& item) {
    items.push_back(part(item, fmt::format("{}[{}]", path_, items.size())));
  };
  for (const Json& element : *json_) {
    if (!element.is_binary()) {
      add(element);
      continue;
    }
    const auto holder = std::make_shared<const Json>(Json::parse('[' + json_line(element) + ']'));
    for (const Json& item : *holder) {
      add(item);
      items.back().unpacked_ = holder;
    }
  }
  return items;
}

std::vector<Field> Field::items(std::size_t count) const {
  std::vector<Field> all = items();
  if (all.size() != count) refuse(fmt::format("must have {} entries, not {}", count, all.size()));
  return all;
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  if (!is_object()) refuse("must be an object");
  std::vector<std::pair<std::string, Field>> members;
  for (const auto& [key, value] : json_->items()) {
    members.emplace_back(key, part(value, path_ + "." + key));
  }
  return members;
}

std::string Field::text() const {
  if (!is_text()) refuse("must be a string");
  return json_->get_ref<const std::string&>();
}

double Field::number() const {
  if (!json_->is_number()) refuse("must be a number");
  return json_->get<double>();
}

std::int64_t Field::integer(std::int64_t least, std::int64_t greatest) const {
  if (!json_->is_number_integer()) refuse("must be an integer");
  const auto value = json_->get<std::int64_t>();
  if ((json_->is_number_unsigned() && value < 0) || value < least || value > greatest) {
    refuse(fmt::format("must be from {} to {}", least, greatest));
  }
  return value;
}

int Field::index() const { return static_cast<int>(integer(0, std::numeric_limits<int>::max())); }

void Field::refuse(const std::string& complaint) const { throw Error(path_ + " " + complaint); }

}  // namespace settle
