// Runs the commands that README.md and docs/ show.
//
// In a ```console block, a line that starts with "$ " is a command, which a backslash continues,
// and "# exit N" at its end gives its status. The lines after it must appear in its output, in that
// order and apart from their spacing. A line that ends in "..." need only begin the same. A
// ```console slow block runs only if SETTLE_SLOW is set. A block with file=NAME is written there.
//
// A page fails if it has a line like a command outside those blocks, or no command at all.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <regex>
#include <set>
#include <sstream>
#include <utility>

#include "tests/tools/shell.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

struct Fence {
  std::string info;
  std::vector<std::string> lines;
};

struct Example {
  std::string command;
  std::vector<std::string> shown;
};

std::vector<Fence> fences_of(const std::string& page) {
  std::vector<Fence> fences;
  std::size_t indent = 0;
  bool inside = false;
  for (const std::string& line : lines_of(page)) {
    const std::size_t start = std::min(line.find_first_not_of(' '), line.size());
    if (line.compare(start, 3, "```") == 0) {
      if (!inside) fences.push_back({line.substr(start + 3), {}});
      inside = !inside;
      indent = start;
    } else if (inside) {
      fences.back().lines.push_back(line.substr(std::min(indent, start)));
    }
  }
  return fences;
}

std::vector<Example> examples_of(const Fence& fence) {
  std::vector<Example> examples;
  for (const std::string& line : fence.lines) {
    if (line.starts_with("$ ")) {
      examples.push_back({line.substr(2), {}});
    } else if (examples.empty()) {
      ADD_FAILURE() << "a console block starts with a command, not with: " << line;
    } else if (examples.back().command.ends_with('\\')) {
      examples.back().command += "\n" + line;
    } else {
      examples.back().shown.push_back(line);
    }
  }
  return examples;
}

bool has_commands(const Fence& fence) {
  return fence.info == "console" || fence.info == "console slow";
}

// Why the commands of a page would not all be run, or "". Those that were found are compared with
// the lines that have a prompt, wherever they stand.
std::string overlooked_commands(const std::string& page, bool needs_one) {
  std::size_t found = 0;
  for (const Fence& fence : fences_of(page)) {
    if (!has_commands(fence)) continue;
    const std::size_t count = examples_of(fence).size();
    if (count == 0) return "a console block has no command";
    found += count;
  }
  const std::regex prompt(R"(^[ \t>*-]*\$([ \t]|settle))");
  const auto shown = std::ranges::count_if(
      lines_of(page), [&](const std::string& line) { return std::regex_search(line, prompt); });
  if (std::cmp_not_equal(found, shown)) return fmt::format("found {} of {} commands", found, shown);
  return found == 0 && needs_one ? "found no command" : "";
}

std::string single_spaced(const std::string& line) {
  std::istringstream words(line);
  std::string text;
  for (std::string word; words >> word;) text += (text.empty() ? "" : " ") + word;
  return text;
}

// The first of the lines that the output does not have in its turn, or "".
std::string first_missing(const std::vector<std::string>& shown, const std::string& output) {
  const std::vector<std::string> lines = lines_of(output);
  auto next = lines.begin();
  for (const std::string& line : shown) {
    const std::string wanted = single_spaced(line);
    if (wanted.empty() || wanted == "...") continue;
    next = std::find_if(next, lines.end(), [&](const std::string& given) {
      if (!wanted.ends_with("...")) return single_spaced(given) == wanted;
      return (single_spaced(given) + " ").starts_with(wanted.substr(0, wanted.size() - 3));
    });
    if (next == lines.end()) return line;
    ++next;
  }
  return "";
}

std::vector<std::string> pages() {
  std::vector<std::string> names;
  for (const char* folder : {"", "docs"}) {
    for (const auto& entry :
         std::filesystem::directory_iterator(path_in(SETTLE_SOURCE_DIR, folder))) {
      if (entry.path().extension() == ".md")
        names.push_back(path_in(folder, entry.path().filename()));
    }
  }
  std::ranges::sort(names);
  return names;
}

class Manual : public Shell, public testing::WithParamInterface<std::string> {
 protected:
  void run_example(const Example& example) const {
    std::string command = example.command;
    const std::size_t mark = command.rfind("# exit ");
    const int status = mark == std::string::npos ? 0 : std::stoi(command.substr(mark + 7));
    if (command.starts_with("tools/run ")) command.replace(0, command.find(' '), "settle");
    const std::string printed = output("exec 2>&1\n" + command, status);
    EXPECT_EQ(first_missing(example.shown, printed), "") << "$ " << command << "\n" << printed;
  }
};

TEST_P(Manual, CommandsPrintWhatIsShown) {
  const std::set<std::string> without_commands{"docs/architecture.md", "docs/install.md",
                                               "CHANGELOG.md"};
  const std::string page = read_whole(path_in(SETTLE_SOURCE_DIR, GetParam()), 1 << 24);
  EXPECT_EQ(overlooked_commands(page, !without_commands.contains(GetParam())), "");
  for (const Fence& fence : fences_of(page)) {
    if (const std::size_t file = fence.info.find("file="); file != std::string::npos) {
      std::string text;
      for (const std::string& line : fence.lines) text += line + '\n';
      write(fence.info.substr(file + 5, fence.info.find(' ', file) - file - 5), text);
    } else if (fence.info == "console" ||
               (fence.info == "console slow" && std::getenv("SETTLE_SLOW") != nullptr)) {
      for (const Example& example : examples_of(fence)) run_example(example);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual, testing::ValuesIn(pages()), [](const auto& page) {
  std::string name = std::filesystem::path(page.param).stem();
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
});

TEST(ManualRunner, NoticesCommandsThatItWouldNotRun) {
  const std::string block = "```console\n$ settle list\n```\n";
  EXPECT_EQ(overlooked_commands(block, true), "");
  EXPECT_EQ(overlooked_commands("Prose alone.\n", false), "");
  EXPECT_EQ(overlooked_commands("Prose alone.\n", true), "found no command");
  EXPECT_EQ(overlooked_commands(block + "```console\n```\n", true),
            "a console block has no command");
  for (const char* unread :
       {"```consol\n$ a\n```\n", "```console\r\n$ a\r\n```\r\n", "~~~console\n$ a\n~~~\n",
        "    $ a\n", "> ```console\n> $ a\n> ```\n", "```sh\nunclosed\n```console\n$ a\n```\n"}) {
    EXPECT_EQ(overlooked_commands(block + unread, true), "found 1 of 2 commands") << unread;
  }
}

TEST(ManualRunner, NoticesALineThatIsMissingOrOutOfTurn) {
  EXPECT_EQ(first_missing({"a  b", "...", "d ..."}, " a b\nc\nd e\n"), "");
  EXPECT_EQ(first_missing({"c", "a b"}, "a b\nc\n"), "a b");
  EXPECT_EQ(first_missing({"a"}, "a b\n"), "a");
  EXPECT_EQ(first_missing({"a", "a"}, "a\n"), "a");
}

}  // namespace
}  // namespace settle
