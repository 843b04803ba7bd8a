#include "checker/study/synthesis_study.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <map>
#include <stdexcept>

#include "checker/driver/driver.h"
#include "checker/study/instance_enumerator.h"
#include "checker/synthesis/rules.h"
#include "checker/synthesis/synthesis.h"
#include "core/base/words.h"
#include "core/topology/named_graphs.h"

namespace settle {
namespace {

using synthesis::Goal;
using Outcome = SynthesisReport::Outcome;

constexpr int most_trials = 3;
constexpr double seconds_of_a_trial = 0.25;
constexpr std::int64_t telling_value =
    3;  // if every value is refused, the reason for this one is given
constexpr std::int64_t usual_last_value = 64;  // of the parameter of --least

// Calls `visit` for each instance that suits the protocol, with only the claims that decide, until
// it returns false. Throws the first refusal if none suits it.
Coverage for_each_job(const StudySpec& spec, const Source& main, const FindSource& find,
                      const Context& context,
                      const std::function<bool(Job&, const Setting&)>& visit) {
  InstanceEnumerator instances(spec, ParameterRanges(spec, main, find));
  std::optional<Unsuitable> refusal;
  bool has_some = false;
  while (const std::optional<StudyInstance> instance = instances.next()) {
    JobTemplate job_template = *instance->job_template;
    std::erase_if(job_template.request.claims, [&](int claim) {
      return !job_template.decides(job_template.protocol->claims[claim]);
    });
    std::optional<Job> job;
    try {
      job.emplace(job_template.on(instance->plan, context));
    } catch (const Unsuitable& unsuitable) {
      if (!refusal) refusal = unsuitable;
      continue;
    }
    has_some = true;
    if (!visit(*job, instance->setting)) break;
  }
  if (!has_some)
    throw refusal.value_or(Unsuitable("the ranges of the parameters leave no instance"));
  return instances.coverage();
}

// The next size of the family's last kind, as ring:6 after ring:2..5. It is empty if there is none.
std::string larger_graphs(const std::string& graphs, const NetworkPlan& largest, int by) {
  const std::string& label = largest.label;
  for (const char* family : {"connected:", "trees:"}) {
    if (graphs.starts_with(family)) return family + std::to_string(largest.size + by);
  }
  const std::string kind = label.substr(0, label.find(':'));
  if (!is_sized_graph(kind) || kind == "hypercube") return "";
  return fmt::format("{}:{}", kind, largest.size + by);
}

class SynthesisStudy {
 public:
  SynthesisStudy(const SynthesisSpec& spec, const Source& main, const FindSource& find,
                 Context& context, const std::function<void(const SynthesisReport&)>& publish)
      : spec_(spec),
        study_(spec.study),
        main_(main),
        find_(find),
        context_(context),
        publish_(publish) {
    study_.allows_holes = true;
  }

  SynthesisReport run() {
    const Context::Scope scope(context_);
    declared_ = load_protocol(main_, find_, {.allows_holes = true});
    report_.protocol = declared_->name;
    const std::optional<Unfinished> stop = stop_of([&] {
      spec_.least.empty() ? attempt(std::nullopt) : find_least();
      if (!report_.solutions.empty() && !report_.stopped) try_larger_networks();
    });
    if (stop) report_.stopped = stop;
    return report_;
  }

 private:
  // The values go up from 0, or through the range that the spec gives. A value that leaves no
  // instance is passed over. So is a first value that is an error, as one that leaves a type empty.
  void find_least() {
    std::int64_t first = 0;
    std::optional<std::int64_t> last = usual_last_value;
    if (const auto given = study_.parameters.find(spec_.least); given != study_.parameters.end()) {
      const std::vector<std::string> ends = split_outside_brackets(given->second, "..");
      const auto low = words::integer(ends.front());
      last = words::integer(ends.back());
      if (ends.size() != 2 || !low || !last || *low > *last) {
        throw Misuse(
            fmt::format("--least {0} takes no value of {0} but a range of numbers", spec_.least),
            fmt::format("leave out -p, or write -p {}=2..5", spec_.least));
      }
      first = *low;
    }
    std::exception_ptr refusal;
    for (std::int64_t value = first; value <= *last; ++value) {
      study_.parameters[spec_.least] = std::to_string(value);
      const std::size_t earlier = report_.attempts.size();
      try {
        attempt(value);
        if (report_.outcome() != Outcome::none) return;
      } catch (const Error& error) {
        const bool leaves_no_instance = dynamic_cast<const Unsuitable*>(&error) != nullptr;
        if (earlier > 0 && !leaves_no_instance) {
          report_.attempts.resize(earlier + 1);
          report_.attempts.back() = {value};
          throw Unfinished(Unfinished::Cause::size,
                           fmt::format("with {} = {}, {}", spec_.least, value, error.what()));
        }
        report_.attempts.resize(earlier);
        if (value <= std::max(first, telling_value)) refusal = std::current_exception();
      }
    }
    if (report_.attempts.empty()) std::rethrow_exception(refusal);
  }

  std::vector<Goal> goals() {
    std::vector<Goal> all;
    const auto add = [&](Job& job, const Setting& setting) {
      if (job.request.claims.empty()) {
        throw Misuse(report_.protocol + " has no property, so any filling would do",
                     "declare one, or `legitimate`");
      }
      report_.daemon = job.request.daemon;
      varied_ = setting;
      all.push_back({std::move(job.instance), std::move(job.request)});
      return true;
    };
    report_.cautions = for_each_job(study_, main_, find_, context_, add).cautions;
    return all;
  }

  void attempt(std::optional<std::int64_t> value) {
    const std::vector<Goal> all = goals();
    const synthesis::Holes holes(all.front().instance);
    expect_to_be_writable(all.front().instance, holes);
    largest_ = all.back().instance.network().plan();
    SynthesisReport::Attempt& attempt = report_.attempts.emplace_back(SynthesisReport::Attempt{
        .value = value, .instances = all.size(), .entries = holes.values.size()});
    const auto note = [&](const synthesis::Findings& findings) {
      attempt.renamings = findings.renamings;
      attempt.candidates = findings.candidates;
      attempt.largest_network = all[findings.largest_goal].instance.network().plan().label;
      attempt.erroneous = findings.erroneous;
      attempt.first_error = findings.first_error;
      publish_(report_);
    };
    const synthesis::Findings findings =
        synthesis::synthesize({[&] { return goals(); }, spec_.most_listed}, context_, note);
    note(findings);
    report_.stopped = findings.stopped;
    if (findings.is_complete && findings.solutions.empty()) attempt.outcome = Outcome::none;
    // What was found before a stop is still confirmed, in a moment of its own.
    std::optional<Context> grace;
    if (findings.stopped) grace.emplace(Resources{.threads = 1, .seconds = seconds_of_a_trial});
    Context& context = grace ? *grace : context_;
    const Context::Scope scope(context);
    for (const synthesis::Filling& filling : findings.solutions) {
      SynthesisReport::Solution solution = finished(all.front().instance, holes, filling);
      const SynthesisReport::Trial confirmed = check(solution, study_.graphs, context);
      if (confirmed.conclusion != Conclusion::holds)
        throw std::logic_error("the checker does not confirm a solution: " + confirmed.failure);
      report_.solutions.push_back(std::move(solution));
      attempt.outcome = Outcome::found;
    }
    report_.has_all_solutions = findings.is_complete;
    publish_(report_);
  }

  // That is not so for a hole that an import keeps to itself.
  void expect_to_be_writable(const Instance& instance, const synthesis::Holes& holes) const {
    const std::string text =
        finished(instance, holes, synthesis::Filling(holes.values.size())).text;
    Amendments amendments;
    for (const auto& [name, value] : varied_) amendments.parameters[name] = value;
    try {
      load_protocol({main_.name, text}, find_, amendments);
    } catch (const Error& error) {
      throw Error(fmt::format("the finished protocol could not be written: {}", error.what()), {},
                  "A hole in an import is overridden, so it must not be private.");
    }
  }

  // The holes and the given parameters are replaced where they stand, or overridden at the end if
  // they come from an import.
  SynthesisReport::Solution finished(const Instance& instance, const synthesis::Holes& holes,
                                     const synthesis::Filling& filling) const {
    SynthesisReport::Solution solution{.text = main_.text};
    std::map<std::uint32_t, std::pair<std::uint32_t, std::string>, std::greater<>>
        edits;  // the last first
    const auto replace = [&](const Span& span, const std::string& text, const std::string& head) {
      if (span.source && span.source->name == main_.name) {
        edits[span.begin] = {span.end, text};
      } else {
        solution.text +=
            fmt::format("{}override {}{}\n", solution.text.ends_with('\n') ? "" : "\n", head, text);
      }
    };
    for (const synthesis::NumberedHole& hole : holes.all) {
      const Definition& definition = instance.protocol().definitions[hole.definition];
      solution.definitions.emplace_back(definition.name, definition_of(instance, hole, filling));
      replace(definition.hole->declaration, solution.definitions.back().second, "");
    }
    for (const auto& [name, value] : study_.parameters) {
      if (is_varied(name)) continue;
      const auto own = std::ranges::find(declared_->parameters, name, &Parameter::name);
      replace(own == declared_->parameters.end() ? Span() : own->value->span, value,
              fmt::format("param {} = ", name));
    }
    for (const auto& [begin, edit] : edits)
      solution.text.replace(begin, edit.first - begin, edit.second);
    return solution;
  }

  bool is_varied(const std::string& parameter) const {
    return std::ranges::count(varied_, parameter, &Setting::value_type::first) > 0;
  }

  // By the ordinary checker, on the finished text. Throws Unfinished at a limit.
  SynthesisReport::Trial check(const SynthesisReport::Solution& solution, const std::string& graphs,
                               Context& context) const {
    StudySpec spec = study_;
    spec.allows_holes = false;
    spec.graphs = graphs;
    std::erase_if(spec.parameters, [&](const auto& given) { return !is_varied(given.first); });
    SynthesisReport::Trial trial{graphs, Conclusion::holds};
    for_each_job(spec, {main_.name, solution.text}, find_, context,
                 [&](const Job& job, const Setting& /*setting*/) {
                   Context own(context, {});
                   const Report report = verify_job(job, own);
                   const auto failed =
                       std::ranges::find(report.claims, Verdict::fails, &ClaimResult::verdict);
                   if (failed != report.claims.end()) {
                     trial = {graphs, Conclusion::fails, job.protocol->claims[failed->claim].name};
                   } else if (report.stopped) {
                     throw Unfinished(*report.stopped);
                   }
                   return trial.conclusion == Conclusion::holds;
                 });
    return trial;
  }

  // A size that the protocol refuses is passed over.
  void try_larger_networks() {
    for (int by = 1; by <= 2 * most_trials && std::ssize(report_.trials) < most_trials; ++by) {
      const std::string graphs = larger_graphs(study_.graphs, largest_, by);
      if (graphs.empty() || study_.ids.find(',') != std::string::npos) return;
      SynthesisReport::Trial trial{graphs};
      Context limited(context_, {.seconds = seconds_of_a_trial});
      try {
        const Context::Scope scope(limited);
        stop_of([&] { trial = check(report_.solutions.front(), graphs, limited); });
      } catch (const Unsuitable&) {
        continue;
      } catch (const Error& error) {
        trial = {graphs, Conclusion::error, error.what()};
      }
      report_.trials.push_back(trial);
      if (trial.conclusion != Conclusion::holds) return;
    }
  }

  const SynthesisSpec& spec_;
  StudySpec study_;
  const Source& main_;
  const FindSource& find_;
  Context& context_;
  const std::function<void(const SynthesisReport&)>& publish_;
  std::shared_ptr<const Protocol> declared_;  // with the file's own values of the parameters
  Setting varied_;
  NetworkPlan largest_;
  SynthesisReport report_;
};

}  // namespace

SynthesisReport synthesize(const SynthesisSpec& spec, const Source& main, const FindSource& find,
                           Context& context,
                           const std::function<void(const SynthesisReport&)>& publish) {
  return SynthesisStudy(spec, main, find, context, publish).run();
}

}  // namespace settle
