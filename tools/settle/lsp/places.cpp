#include "tools/settle/lsp/places.h"

#include <fmt/core.h>

#include <charconv>
#include <nlohmann/json.hpp>
#include <utility>

#include "tools/settle/system/files.h"

namespace settle {
namespace {

// How many code units of UTF-16 the character has that begins with this byte.
int code_units(char byte) { return (byte & 0xC0) == 0x80 ? 0 : (byte & 0xF8) == 0xF0 ? 2 : 1; }

bool ends_line(std::string_view text, std::size_t at) {
  return text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"));
}

}  // namespace

std::string path_of_uri(const std::string& uri) {
  if (!uri.starts_with("file:")) return uri;
  std::string path;
  for (std::size_t at = uri.starts_with("file://") ? uri.find('/', 7) : 5; at < uri.size(); ++at) {
    unsigned char byte = uri[at];
    if (byte == '%' && at + 2 < uri.size() &&
        std::from_chars(&uri[at + 1], &uri[at + 3], byte, 16).ec == std::errc()) {
      at += 2;
    }
    path += static_cast<char>(byte);
  }
  return path;
}

std::string uri_of_path(const std::string& path) {
  std::string uri = "file://";
  for (const char c : real_path(path)) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                       std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

std::size_t offset_of(std::string_view text, const Field& position) {
  std::size_t at = 0;
  for (int lines = position["line"].index(); lines > 0 && at < text.size(); ++at)
    lines -= ends_line(text, at) ? 1 : 0;
  for (int units = position["character"].index(); at < text.size(); ++at) {
    if (text[at] == '\n' || text[at] == '\r' || (units -= code_units(text[at])) < 0) break;
  }
  return at;
}

Json RangeFinder::range(const Span& span) {
  Json start = position(span.begin);
  return {{"start", std::move(start)}, {"end", position(span.end)}};
}

Json RangeFinder::position(std::size_t offset) {
  if (offset < at_) *this = RangeFinder(text_);
  for (; at_ < offset && at_ < text_.size(); ++at_) {
    character_ += code_units(text_[at_]);
    if (!ends_line(text_, at_)) continue;
    ++line_;
    character_ = 0;
  }
  return {{"line", line_}, {"character", character_}};
}

}  // namespace settle
