// The samples of a study as text, CSV, LaTeX and a page with plots.
#pragma once

#include <string>
#include <vector>

#include "checker/study/summary.h"
#include "tools/formats/json/json.h"
#include "tools/formats/text/printable.h"

namespace settle {

struct SampleStudy {
  const Summary& summary;
  const StudySpec& spec;
  std::string graphs;  // the family or the one network, as it was given

  bool is_family() const { return !spec.graphs.empty(); }
  bool is_grouped() const { return !spec.grouping.empty(); }
};

std::vector<std::string> cautions_of(const SampleStudy& study);
std::string samples_text(const SampleStudy& study, double seconds, Style style);
std::string samples_csv(const SampleStudy& study);
std::string samples_latex(const SampleStudy& study);
Json samples_page_data(const SampleStudy& study);
std::string samples_page(const SampleStudy& study);

}  // namespace settle
