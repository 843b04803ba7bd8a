#include "tools/settle/lsp/messages.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/base/words.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

constexpr std::size_t longest_headers = 1 << 12;
constexpr std::int64_t longest_body = 1 << 26;

std::size_t content_length(std::string_view headers) {
  for (const std::string_view line : words::split(headers, "\n")) {
    const std::vector<std::string_view> parts = words::split(line, ":");
    if (parts.size() != 2 || words::lower(parts[0]) != "content-length") continue;
    const std::optional<std::int64_t> length = words::count(parts[1]);
    if (length > longest_body) throw Error("a message is longer than the limit of 64 MiB");
    if (length) return *length;
  }
  throw Error("a message has no Content-Length", {},
              "an editor starts 'settle lsp' and speaks to it; 'settle lint' is for the shell");
}

// Of the escape \uXXXX that the text begins with, or 0.
unsigned escaped_code_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u"))
    std::from_chars(&text[2], text.data() + 6, unit, 16);
  return unit;
}

// An editor's buffer may hold bytes that are not UTF-8, or half of a surrogate pair, and the JSON
// library refuses both. The replacement of such a half is one code unit too, so no position moves.
std::string with_valid_characters(std::string body) {
  const auto is_high = [](unsigned unit) { return unit >= 0xD800 && unit < 0xDC00; };
  const auto is_low = [](unsigned unit) { return unit >= 0xDC00 && unit < 0xE000; };
  for (std::size_t at = 0; at < body.size(); ++at) {
    const std::string_view rest = std::string_view(body).substr(at);
    const unsigned unit = escaped_code_unit(rest);
    if (is_high(unit) && is_low(escaped_code_unit(rest.substr(6)))) {
      at += 11;
    } else if (is_high(unit) || is_low(unit)) {
      body.replace(at, 6, "\\uFFFD");
    } else if (rest[0] == '\\') {
      ++at;
    } else if (rest.size() >= 3 && rest[0] == '\xED' && (rest[1] & 0xE0) == 0xA0 &&
               (rest[2] & 0xC0) == 0x80) {
      body.replace(at, 3, "\uFFFD");  // a half that is encoded as if it were a character
    }
  }
  // json_line replaces the other bytes.
  return Json::parse(json_line(body)).get<std::string>();
}

// How many code units of UTF-16 the character has that begins with this byte.
int code_units(char byte) { return (byte & 0xC0) == 0x80 ? 0 : (byte & 0xF8) == 0xF0 ? 2 : 1; }

bool ends_line(std::string_view text, std::size_t at) {
  return text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"));
}

}  // namespace

bool MessageReader::read_more() {
  std::array<char, 1 << 16> piece{};
  const ssize_t count = read(STDIN_FILENO, piece.data(), piece.size());
  if (count > 0) buffer_.append(piece.data(), count);
  return count > 0;
}

bool MessageReader::has_more_waiting() const {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return !buffer_.empty() || (poll(&input, 1, 0) > 0 && (input.revents & POLLIN) != 0);
}

bool MessageReader::wait(int milliseconds) const {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return !buffer_.empty() || poll(&input, 1, milliseconds) > 0;
}

std::optional<std::string> MessageReader::next() {
  constexpr std::string_view blank_line = "\r\n\r\n";
  while (buffer_.find(blank_line) == std::string::npos) {
    if (buffer_.size() > longest_headers) throw Error("the headers of a message do not end");
    if (!read_more()) return std::nullopt;
  }
  const std::size_t begin = buffer_.find(blank_line) + blank_line.size();
  const std::size_t length = content_length(std::string_view(buffer_).substr(0, begin));
  while (buffer_.size() < begin + length) {
    if (!read_more()) return std::nullopt;
  }
  std::string body = buffer_.substr(begin, length);
  buffer_.erase(0, begin + length);
  return with_valid_characters(std::move(body));
}

void send_message(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string body = json_line(message);
  write_all(STDOUT_FILENO, fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body),
            "standard output");
}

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
