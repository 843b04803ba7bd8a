#include "tools/formats/json/field.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/base/error.h"

namespace settle {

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
    Json run = unpacked(element);
    if (run.is_null()) {
      add(element);
      continue;
    }
    const auto holder = std::make_shared<const Json>(std::move(run));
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
