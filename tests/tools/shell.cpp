#include "tests/tools/shell.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "tools/formats/text/words.h"
#include "tools/settle/system/files.h"

namespace settle {

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "exit " << outcome.status << "\n" << outcome.out << outcome.err;
}

Shell::Shell() : folder_(testing::TempDir() + "settle-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw_file_error("create", folder_);
}

Shell::~Shell() { std::filesystem::remove_all(folder_); }

Outcome Shell::run(const std::string& command) const {
  const std::string line = fmt::format(
      "cd {} && PATH={}:\"$PATH\" SOURCE={} XDG_CACHE_HOME=\"$PWD/.cache\" bash -c {} "
      "</dev/null >.out 2>.err",
      shell_word(folder_), shell_word(SETTLE_PROGRAM_DIR), shell_word(SETTLE_SOURCE_DIR),
      shell_word(command));
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
}

std::string Shell::output(const std::string& command, int status) const {
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, status) << command << "\n" << outcome;
  return outcome.out;
}

void Shell::expect_refusal(const std::string& command, const std::string& message) const {
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 2) << command << "\n" << outcome;
  if (outcome.out.empty() || command.find("--json") == std::string::npos) {
    EXPECT_EQ(outcome.out, "") << command;
  } else {
    EXPECT_THAT(outcome.out, testing::ContainsRegex(R"(^\{"format":[0-9]+,"errors":)")) << command;
  }
  EXPECT_THAT(outcome.err, testing::HasSubstr(message)) << command;
}

void Shell::write(const std::string& name, const std::string& text) const {
  make_folders(folder_of(path(name)));
  std::ofstream(path(name)) << text;
}

std::string Shell::read(const std::string& name) const { return read_whole(path(name), 1 << 30); }

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace settle
