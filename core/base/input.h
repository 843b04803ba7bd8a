// Reading a file. Every failure is an Error that names the file and the cause.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace settle {

// An open file, closed with the object.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

// Throws "cannot VERB NAME", with the cause that errno gives.
[[noreturn]] void throw_file_error(std::string_view verb, std::string_view name);

bool is_file(const std::string& path);              // it exists, and is no folder
std::string name_of_file(const std::string& path);  // as messages show it

// "-" is standard input. A file of more than `limit` bytes is refused.
std::string read_whole(const std::string& path, std::size_t limit);

// Puts a line feed in place of each carriage return that ends a line by itself. No offset changes.
std::string with_line_feeds(std::string text);

// What a user wrote, with_line_feeds and without a byte-order mark.
std::string plain_text(std::string text);

}  // namespace settle
