#include "tools/formats/json/error_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/formats/text/diagnostic.h"

namespace settle {

Json errors_json(const std::vector<Error>& errors) {
  PlaceFinder places;
  Json list = Json::array();
  for (const Error& error : errors) {
    Json entry{{"message", error.what()}};
    const Span& span = error.span;
    const std::optional<Place> begin = places.find(span);
    const std::optional<Place> end = places.find({span.source, std::max(span.begin, span.end)});
    if (begin && end) {
      entry.update(Json{{"file", begin->file},
                        {"line", begin->line},
                        {"column", begin->column},
                        {"end_line", end->line},
                        {"end_column", end->column}});
    }
    if (!error.hint.empty()) entry["hint"] = error.hint;
    entry["text"] = draw(error);
    list.push_back(std::move(entry));
  }
  return {{"format", json_format}, {"errors", std::move(list)}};
}

}  // namespace settle
