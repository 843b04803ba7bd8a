#include "core/topology/gml_syntax.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <pugixml.hpp>

#include "core/base/supervision.h"
#include "core/base/words.h"

namespace settle {
namespace {

constexpr int deepest_gml_list = 100;

// Removes the next bracket, string or word, with the blanks and comments before it. At the end it
// is empty. A string that is never closed gives its quote alone.
std::string_view take_gml_token(std::string_view& rest) {
  while (true) {
    Supervision::tick();
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    if (!rest.starts_with('#')) break;
    rest.remove_prefix(std::min(rest.find('\n'), rest.size()));
  }
  const std::size_t length =
      rest.starts_with('"') ? rest.find('"', 1) + 1 : rest.find_first_of(" \t\r\n[]\"");
  const std::string_view token = rest.substr(0, std::max<std::size_t>(length, 1));
  rest.remove_prefix(token.size());
  return token;
}

class GmlParser {
 public:
  explicit GmlParser(const std::shared_ptr<const Source>& source)
      : source_(source), rest_(source->text) {}

  // `owner` is the key of the list, and is empty for the whole file.
  std::vector<GmlPair> list(std::string_view owner, int depth) {
    if (depth > deepest_gml_list)
      refuse(fmt::format("its lists nest more than {} deep", deepest_gml_list), owner);
    std::vector<GmlPair> pairs;
    while (true) {
      const std::string_view key = take_gml_token(rest_);
      if (key == (owner.empty() ? "" : "]")) return pairs;
      if (key.empty())
        refuse(fmt::format("the [ of {} is never closed", words::quote(owner)), owner);
      if (std::isalpha(static_cast<unsigned char>(key[0])) == 0 && key[0] != '_')
        refuse("expected a key, found " + words::quote(key), key);
      const std::string_view value = take_gml_token(rest_);
      if (value.empty() || value == "]") refuse(words::quote(key) + " has no value", key);
      if (value == "\"") refuse("this quote is never closed", value);
      pairs.push_back({key, value, value == "[" ? list(key, depth + 1) : std::vector<GmlPair>()});
    }
  }

 private:
  [[noreturn]] void refuse(const std::string& cause, std::string_view where) const {
    throw Error("this is not valid GML: " + cause, words::span_of(source_, where));
  }

  const std::shared_ptr<const Source>& source_;
  std::string_view rest_;
};

}  // namespace

// A string has the syntax of an XML attribute. GML prescribes Latin-1, and many programs write
// UTF-8.
std::string GmlPair::text() const {
  if (!value.starts_with('"')) return std::string(value);
  std::string line(words::trim(value.substr(1, value.size() - 2)));
  std::erase(line, '\r');
  std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  const bool is_utf8 = words::is_printable(line);
  if (is_utf8 && line.find('&') == std::string::npos) return line;
  const std::string element = "<s text=\"" + line + "\"/>";
  pugi::xml_document document;
  document.load_buffer(element.data(), element.size(), pugi::parse_escapes,
                       is_utf8 ? pugi::encoding_utf8 : pugi::encoding_latin1);
  return document.first_child().first_attribute().value();
}

std::vector<GmlPair> parse_gml(const std::shared_ptr<const Source>& source) {
  return GmlParser(source).list({}, 0);
}

bool starts_like_gml(std::string_view text) {
  while (true) {
    const std::string key = words::lower(take_gml_token(text));
    const std::string_view value = take_gml_token(text);
    if (key != "creator" && key != "version" && key != "comment")
      return key == "graph" && value == "[";
  }
}

}  // namespace settle
