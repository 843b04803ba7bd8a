// The report of `synthesize`, as text and as JSON.
#pragma once

#include <string>

#include "checker/study/synthesis_study.h"
#include "tools/formats/json/json.h"
#include "tools/formats/text/printable.h"

namespace settle {

std::string synthesis_text(const SynthesisReport& report, const SynthesisSpec& spec, double seconds,
                           Style style);
Json synthesis_json(const SynthesisReport& report, const SynthesisSpec& spec);
std::string synthesis_progress(const SynthesisReport& report, const SynthesisSpec& spec);

}  // namespace settle
