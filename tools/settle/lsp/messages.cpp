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

}  // namespace settle
