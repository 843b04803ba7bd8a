#include "tools/formats/study/write_conjectures.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "tools/formats/json/json.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

std::string describe_sizes(const std::set<std::int64_t>& sizes) {
  const std::int64_t least = *sizes.begin();
  const std::int64_t greatest = *sizes.rbegin();
  if (sizes.size() > 2 && greatest - least + 1 == std::ssize(sizes))
    return fmt::format("n = {}..{}", least, greatest);
  return "n = " + joined(mapped(sizes, [](std::int64_t size) { return std::to_string(size); }));
}

std::string evidence_for(const Conjecture& conjecture) {
  const ClosedForm& form = *conjecture.form;
  return fmt::format(
      "It gives {} for {}, with {} at {}.{}",
      form.gives_each ? "the value of each instance" : "the worst of the instances",
      describe_sizes(conjecture.sizes), counted(form.unknowns, "unknown"),
      counted(form.points, "point"),
      form.points == form.unknowns + 1 ? " Only one point is to spare, so sweep further." : "");
}

}  // namespace

std::string conjectures_text(const std::vector<Conjecture>& conjectures, Style style) {
  if (conjectures.empty())
    return "\nThere is nothing to fit. Give --measure, or check a claim with `within`.\n";
  std::string text;
  for (const Conjecture& conjecture : conjectures) {
    text +=
        conjecture.form
            ? fmt::format("\n{} {} = {}\n{}", style(Ink::strong, "Conjecture, not proved:"),
                          conjecture.quantity, conjecture.form->text,
                          paragraph(evidence_for(conjecture), "  "))
            : fmt::format("\nNo formula for {}: {}.\n", conjecture.quantity, conjecture.obstacle);
    if (!conjecture.left_out.empty()) {
      text += fmt::format("  It leaves out {}, where some instance has no answer.\n",
                          describe_sizes(conjecture.left_out));
    }
    if (!conjecture.form) continue;
    text += fmt::format(
        "  {}\n{}",
        conjecture.is_claim ? "To claim it, paste:" : "No claim can state it. To name it, paste:",
        paragraph(conjecture.declaration, "    ", std::string::npos));
  }
  return text;
}

std::string conjectures_line(const std::vector<Conjecture>& conjectures) {
  Json all = Json::object();
  for (const Conjecture& conjecture : conjectures) {
    Json& json = all[conjecture.quantity] = {{"formula", nullptr}};
    if (const std::optional<ClosedForm>& form = conjecture.form) {
      json = {{"formula", form->text},
              {conjecture.is_claim ? "claim" : "definition", conjecture.declaration},
              {"gives", form->gives_each ? "each" : "worst"},
              {"unknowns", form->unknowns},
              {"points", form->points}};
    } else {
      json["reason"] = conjecture.obstacle;
    }
    json["sizes"] = conjecture.sizes;
    json["left_out"] = conjecture.left_out;
  }
  return json_line({{"format", json_format}, {"conjectures", std::move(all)}});
}

}  // namespace settle
