#include "tools/settle/commands/presentation.h"

#include <array>
#include <chrono>
#include <memory>
#include <new>
#include <nlohmann/json.hpp>

#include "checker/job/abridge.h"
#include "core/base/supervision.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/settle/cli/exit_status.h"
#include "tools/settle/cli/options.h"
#include "tools/settle/job/refusals.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

// A watchdog never returns to its caller, so each output is followed by a call of the rest of the
// run, on whichever thread has finished it.
class Presenter {
 public:
  Presenter(const Presentation& presentation, Report report, const Options& options,
            const Context& context)
      : presentation_(presentation),
        report_(*presentation.job.protocol, std::move(report)),
        options_(options),
        context_(context) {}

  int run() const {
    return in_time(std::nullopt, [&](const Report& shown, bool is_bare, const Stop& stop) -> Rest {
      std::vector<Warning> warnings = presentation_.warnings;
      warnings.insert(warnings.end(), shown.warnings.begin(), shown.warnings.end());
      return [this, stop, notes = draw(warnings, note_style()),
              printout = presentation_.draft(shown, is_bare),
              status = presentation_.status(shown)]() mutable {
        print_note(notes);
        std::exchange(printout, nullptr)();
        also_report_errors_to(nullptr);  // standard output has its one object
        return export_from(0, stop, status);
      };
    });
  }

 private:
  using Stop = std::optional<Unfinished>;  // the limit that an output has met, if any
  using Rest = std::function<int()>;
  using Draft = std::function<Rest(const Report&, bool is_bare, const Stop&)>;

  int export_from(std::size_t first, const Stop& earlier, ExitStatus status) const {
    constexpr std::array pictures{&Options::html, &Options::tikz, &Options::dot, &Options::itf};
    while (first < pictures.size() && (options_.*pictures[first]).empty()) ++first;
    if (first == pictures.size()) {
      if (context_.stop_reason()) end_run(status);
      return status;
    }
    const std::string& path = options_.*pictures[first];
    Options one = options_;
    for (const auto picture : pictures) (one.*picture).clear();
    one.*pictures[first] = path;
    return in_time(earlier, [&](const Report& shown, bool is_bare, const Stop& stop) -> Rest {
      presentation_.export_picture(shown, is_bare, one);
      std::vector<Warning> omissions;
      for (std::size_t i = report_.whole().warnings.size(); i < shown.warnings.size(); ++i)
        omissions.push_back({"in " + path + ", " + shown.warnings[i].message});
      return [this, first, stop, omissions, status = worse(status, presentation_.status(shown))] {
        print_note(draw(omissions, note_style()));
        return export_from(first + 1, stop, status);
      };
    });
  }

  int in_time(const Stop& earlier, const Draft& draft) const {
    if (earlier && is_stop_request(*earlier)) return abridged(*earlier, draft)();
    constexpr std::chrono::milliseconds after_a_late_start{100};
    Rest rest;
    const auto whole = [&] {
      const MemoryLimit limit(context_.memory_limit());
      const Supervision supervision(poll_memory);
      rest = draft(report_.whole(), false, std::nullopt);
    };
    const std::optional<int> stopped = run_until_stopped(
        context_, whole, [&](const Unfinished& stop) { return abridged(stop, draft)(); },
        after_a_late_start);
    return stopped ? *stopped : rest();
  }

  // Even a short trace takes long to write if its guards are slow, so its work is counted.
  Rest abridged(const Unfinished& stop, const Draft& draft) const {
    const MemoryLimit unlimited(MemoryLimit::none);
    try {
      constexpr int most_polls = 64;
      int polls = 0;
      const Supervision budget([&] {
        if (++polls > most_polls) throw Unfinished(stop);
      });
      return draft(report_.abridged({stop}), false, stop);
    } catch (const Unfinished&) {
      return bare(stop, draft);
    } catch (const std::bad_alloc&) {
      return bare(stop, draft);
    }
  }

  Rest bare(const Unfinished& stop, const Draft& draft) const {
    const Supervision unsupervised = Supervision::none();
    Report shown = report_.abridged({stop, 0});
    if (!shown.stopped) shown.stopped = stop;
    if (presentation_.own_steps)
      shown.warnings.push_back(execution_left_out(*presentation_.own_steps));
    return draft(shown, true, stop);
  }

  const Presentation& presentation_;
  const AbridgeableReport report_;
  const Options& options_;
  const Context& context_;
};

}  // namespace

Printout text_printout(std::string text) {
  return [draft = std::make_shared<std::string>(std::move(text))] { print(*draft); };
}

Printout json_printout(Json json) {
  return [draft = std::make_shared<Json>(std::move(json))] { write_json_line(*draft, print); };
}

int present(const Presentation& presentation, Report report, const Options& options,
            const Context& context) {
  release_spare_memory();
  return Presenter(presentation, std::move(report), options, context).run();
}

}  // namespace settle
