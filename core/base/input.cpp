#include "core/base/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/base/error.h"
#include "core/base/wording.h"

namespace settle {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

void throw_file_error(std::string_view verb, std::string_view name) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("cannot {} {}: {}", verb, name, cause));
}

bool is_file(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && !S_ISDIR(status.st_mode);
}

std::string name_of_file(const std::string& path) { return path == "-" ? "standard input" : path; }

std::string read_whole(const std::string& path, std::size_t limit) {
  const Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const auto fail = [&] {
    if (errno == EINTR) throw Unfinished(Unfinished::Cause::interrupt, "interrupted");
    throw_file_error("read", name_of_file(path));
  };
  if (file.number() < 0) fail();
  std::string text;
  std::array<char, 1 << 16> buffer;
  while (const ssize_t count = read(file.number(), buffer.data(), buffer.size())) {
    if (count < 0) fail();
    if (text.size() + count > limit) {
      throw Error(fmt::format("{} is larger than the limit of {}", name_of_file(path),
                              describe_bytes(static_cast<double>(limit))));
    }
    text.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return text;
}

std::string with_line_feeds(std::string text) {
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

std::string plain_text(std::string text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  // XML may be UTF-16, where the byte of a carriage return is part of other characters too.
  if (text.find('\0') != std::string::npos) return text;
  return with_line_feeds(std::move(text));
}

}  // namespace settle
