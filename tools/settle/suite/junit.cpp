#include "tools/settle/suite/junit.h"

#include <fmt/core.h>

#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "tools/formats/text/printable.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

// XML cannot hold most control characters, nor bytes that are not UTF-8.
void set(pugi::xml_node node, const char* name, const std::string& value) {
  node.append_attribute(name) = printable(value).c_str();
}

// CI services show only one of the cases that have the same class name and name. So the second gets
// " (2)" after its name, and so on.
std::string distinct_name(const Case& test, std::map<std::string, int>& uses) {
  const std::string title = printable(test.title());
  std::string name = title;
  while (!uses.emplace(name, 1).second) name = fmt::format("{} ({})", title, ++uses[title]);
  return name;
}

void tally(pugi::xml_node node, const CaseResult& result) {
  const auto add = [&](const char* name, bool counts) {
    pugi::xml_attribute total = node.attribute(name);
    if (total.empty()) total = node.append_attribute(name);
    total = total.as_int() + (counts ? 1 : 0);
  };
  add("tests", true);
  add("failures", !result.differences.empty());
  add("errors", result.erroneous);
  add("skipped", result.skipped);
}

void add_case(pugi::xml_node suite, const Case& test, const std::string& name,
              const CaseResult& result) {
  const std::string& file = test.span.source->name;
  pugi::xml_node node = suite.append_child("testcase");
  set(node, "name", name);
  set(node, "classname", file);
  set(node, "file", file);
  set(node, "line", std::to_string(test.line));
  set(node, "time", fmt::format("{:.3f}", result.seconds));
  if (result.skipped) set(node.append_child("skipped"), "message", result.detail);
  if (!result.erroneous && result.differences.empty()) return;
  pugi::xml_node problem = node.append_child(result.erroneous ? "error" : "failure");
  set(problem, "message",
      result.erroneous ? result.answers.back().text : joined(result.differences, "; "));
  problem.text() = printable(fmt::format("{}\n{}{}\n", joined(result.differences, "\n"),
                                         result.detail, command_line(test)))
                       .c_str();
}

}  // namespace

std::string junit_xml(const std::vector<Case>& cases, const std::vector<CaseResult>& results) {
  pugi::xml_document document;
  pugi::xml_node all = document.append_child("testsuites");
  pugi::xml_node suite;
  std::map<std::string, std::map<std::string, int>> uses;  // by class name and name
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (i == 0 || cases[i].span.source != cases[i - 1].span.source) {
      suite = all.append_child("testsuite");
      set(suite, "name", cases[i].span.source->name);
    }
    const std::string name = distinct_name(cases[i], uses[printable(cases[i].span.source->name)]);
    add_case(suite, cases[i], name, results[i]);
    tally(suite, results[i]);
    tally(all, results[i]);
  }
  std::ostringstream out;
  document.save(out, "  ");
  return out.str();
}

}  // namespace settle
