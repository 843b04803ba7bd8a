#include "tools/settle/sweep/journal.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <cerrno>

#include "core/base/error.h"

namespace settle {
namespace {

constexpr std::string_view signature = R"({"settle":"journal","format":)";
constexpr std::string_view header = "{\"settle\":\"journal\",\"format\":1}\n";
constexpr std::size_t key_at = std::string_view(R"({"key":")").size();
constexpr std::size_t digest_size = 36;
constexpr std::size_t result_at =
    std::string_view(R"({"key":"","sum":"","result":)").size() + 2 * digest_size;

std::string line_for(const std::string& key, std::string_view result) {
  return fmt::format(R"({{"key":"{}","sum":"{}","result":{}}})", key,
                     digest(key + std::string(result)), result);
}

}  // namespace

std::string digest(std::string_view text) {
  const boost::uuids::name_generator_sha1 sha1(boost::uuids::uuid{});
  return boost::uuids::to_string(sha1(text.data(), text.size()));
}

Journal::Journal(const std::string& path)
    : path_(path), file_(open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  struct stat status{};
  if (file_.number() < 0 || fstat(file_.number(), &status) != 0) throw_file_error("open", path);
  if (!S_ISREG(status.st_mode)) throw Error(path + " is not a plain file, so it is no journal");
  // A file system that cannot lock gives another cause, and is used as it is.
  if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error("another sweep is using the journal " + path);
  }
  const std::string start = read({0, header.size()});
  if (!header.starts_with(start)) {
    throw Error(path + (start.starts_with(signature) ? " is a journal of another format"
                                                     : " is not a journal of settle"),
                {}, "it was left as it is; name another file");
  }
  const std::size_t whole = start == header ? index_lines(header.size()) : 0;
  if (ftruncate(file_.number(), static_cast<off_t>(whole)) != 0) throw_file_error("write", path);
  if (whole == 0) write_all(file_.number(), header, path);
}

std::string Journal::read(Extent extent) const {
  std::string text(extent.size, '\0');
  const ssize_t count =
      pread(file_.number(), text.data(), text.size(), static_cast<off_t>(extent.offset));
  if (count < 0) throw_file_error("read", path_);
  text.resize(static_cast<std::size_t>(count));
  return text;
}

// Gives the end of the last whole line.
std::size_t Journal::index_lines(std::size_t offset) {
  std::size_t line = offset;
  for (std::string block; !(block = read({offset, 1 << 20})).empty(); offset += block.size()) {
    for (std::size_t end = 0; (end = block.find('\n', end)) != std::string::npos; ++end) {
      const Extent extent{line, offset + end - line};
      if (extent.size > result_at) lines_.emplace(read({line + key_at, digest_size}), extent);
      line = offset + end + 1;
    }
  }
  return line;
}

std::optional<std::string> Journal::find(const std::string& key) const {
  for (auto [entry, last] = lines_.equal_range(key); entry != last; ++entry) {
    const std::string line = read(entry->second);
    if (line.size() <= result_at) continue;
    std::string result = line.substr(result_at, line.size() - result_at - 1);
    if (line == line_for(key, result)) return result;
  }
  return std::nullopt;
}

void Journal::add(const std::string& key, std::string_view result) {
  try {
    write_all(file_.number(), line_for(key, result) + '\n', "the journal " + path_);
  } catch (Error& error) {
    error.hint = "the results in it are kept: make room, and the same command goes on from there";
    throw;
  }
}

void Journal::remove() { unlink(path_.c_str()); }

}  // namespace settle
