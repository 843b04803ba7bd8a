#include "core/language/error_log.h"

#include <algorithm>
#include <iterator>

#include "core/base/supervision.h"
#include "core/language/build.h"
#include "core/language/load.h"

namespace settle {

void ErrorLog::add(const Error& error) {
  if (!collects_) throw Error(error);
  Supervision::poll();
  const auto has_same_place = [&](const Error& other) {
    return other.span.source == error.span.source && other.span.begin == error.span.begin;
  };
  if (std::ranges::any_of(errors_, has_same_place)) return;
  if (errors_.size() == most_errors) throw GiveUp();
  errors_.push_back(error);
}

void ErrorLog::report(const Error& error) {
  if (!is_lost(text_of(error.span)) && !is_in_lost_text(error.span)) add(error);
}

void ErrorLog::lose_text(const Span& span) {
  if (is_in_lost_text(span)) return;
  lost_text_.erase(lost_text_.lower_bound({span.source, span.begin}),
                   lost_text_.lower_bound({span.source, span.end}));
  lost_text_[{span.source, span.begin}] = span.end;
}

bool ErrorLog::is_in_lost_text(const Span& span) const {
  const auto after = lost_text_.upper_bound({span.source, span.begin});
  if (after == lost_text_.begin()) return false;
  const auto& [place, end] = *std::prev(after);
  return place.first == span.source && span.end <= end;
}

}  // namespace settle
