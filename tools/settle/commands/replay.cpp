#include "checker/replay/replay.h"

#include <fmt/core.h>

#include <mutex>
#include <nlohmann/json.hpp>
#include <numeric>

#include "checker/exhaustion/pasts.h"
#include "checker/replay/evidence.h"
#include "core/base/supervision.h"
#include "core/language/models.h"
#include "core/semantics/bound.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/scope.h"
#include "tools/formats/json/read_report.h"
#include "tools/formats/report/text_certificate.h"
#include "tools/formats/report/text_every_network.h"
#include "tools/formats/report/text_network_proof.h"
#include "tools/formats/report/text_report.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/formats/text/words.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/commands/present.h"
#include "tools/settle/commands/replay_certificates.h"
#include "tools/settle/commands/replay_proofs.h"
#include "tools/settle/job/pictures.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

using Bindings = std::vector<Value>;

// The values of the `forall` prefixes that the trace states, or all if it states none.
std::vector<Bindings> candidate_bindings(const Instance& instance, const Scope& scope,
                                         const Field& trace) {
  std::vector<Bindings> candidates = cases_of(instance, scope);
  const std::optional<Field> stated = trace.find("bindings");
  if (!stated || scope.forall.empty()) return candidates;
  const std::vector<Field> wanted = stated->items(scope.forall.size());
  const auto same = [&](const Field& field, const Value& value) {
    return stands_for(instance.protocol(), field.json(), value);
  };
  std::erase_if(candidates, [&](const Bindings& bindings) {
    return !std::ranges::equal(wanted, bindings, same);
  });
  return candidates;
}

// The focus matters to the verdict for `leadsto`, and where a trace goes on to show a nested claim.
bool needs_focus(const Protocol& protocol, const ClaimResult& result) {
  const Claim& claim = protocol.claims[result.claim];
  return claim.form == Form::leadsto ||
         ((claim.form == Form::always || claim.form == Form::witness) &&
          has_nested_claim(protocol, *claim.p));
}

bool needs_focus(const Protocol& /*protocol*/, const MeasureResult& /*result*/) { return false; }

// Whether a trace begins with a fault that only a long search can show to be possible, or a proof
// is about all such faults.
bool needs_search_of_pasts(const Job& job, const Field& report) {
  if (!job.instance.faults().awaits_search) return false;
  std::vector<Field> holders = report["properties"].items();
  holders.push_back(report);
  if (const std::optional<Field> details = report.find("measure_details")) {
    for (const auto& [name, detail] : details->members()) holders.push_back(detail);
  }
  return std::ranges::any_of(holders, [&](const Field& holder) {
    if (holder.find("proof")) return true;
    const std::optional<Field> saved = holder.find("trace");
    if (!saved || saved->flag("any_start")) return false;
    const Trace trace = read_trace(job.instance, *saved);
    return !holds_in(job.instance, job.request.daemon, *job.instance.protocol().initial,
                     (trace.approach ? *trace.approach : trace).states.front());
  });
}

// Reads the trace into `result`, and confirms it. If the saved trace leaves out its bindings or its
// focus, every possible value is tried.
template <class Result>
void confirm_saved(const Job& job, const Scope& scope, const Field& saved, Result& result) {
  Trace& trace = result.trace.emplace(read_trace(job.instance, saved));
  std::vector<std::size_t> foci{saved.find("focus") ? trace.focus : trace.steps.size()};
  if (!saved.find("focus") && needs_focus(job.instance.protocol(), result)) {
    foci.resize(trace.states.size());
    std::iota(foci.begin(), foci.end(), 0);
  }
  std::optional<std::string> objection;
  for (const Bindings& bindings : candidate_bindings(job.instance, scope, saved)) {
    for (const std::size_t focus : foci) {
      Supervision::poll();
      trace.bindings = bindings;
      trace.focus = focus;
      try {
        confirm(job.instance, job.request.daemon, result);
        result.explanation = explain(job.instance, job.request.daemon, result);
        return;
      } catch (const Rejected& rejection) {
        if (!objection) objection = rejection.what();
      }
    }
  }
  throw Rejected(objection.value_or("its bindings are not values of the 'forall' prefixes"));
}

// It prints each trace as soon as it is confirmed. A watchdog may conclude it from another thread,
// so printing and counting go through `in_turn`.
class Replay {
 public:
  Replay(const Options& options, Context& context)
      : options_(options), context_(context), layout_{output_style(), options.full} {}

  void add(const Field& report) {
    check_format(report);
    if (report.find("errors")) report.refuse("is the error of a run, and not a report");
    if (report.json().contains("max_degree")) return add_every_network(report);
    if (!report.find("parameters") && (report.find("error") || report.find("stopped"))) {
      return say(fmt::format("{} on {} has no answers, and so no trace.\n\n",
                             report["protocol"].text(), report["graph"]["label"].text()));
    }
    Job next = read_job_template(report).on(read_plan(report), context_);
    if (needs_search_of_pasts(next, report))
      next.instance = with_pasts_searched(next.instance, PastSearch::whole, context_);
    in_turn([&] {
      job_.emplace(std::move(next));
      every_network_.reset();
      confirmed_ = {};
    });
    const Job& job = *job_;
    check_stated(report, "protocol", job.protocol->name);
    check_parameters(job.instance, report["parameters"]);
    say(text_heading(job, {}, layout_.style));
    if (const std::optional<Field> execution = report.find("trace"))
      add_trace("the simulation", [&] { return confirm_execution(job, *execution); });
    if (const std::optional<Field> walk = report.find("long_trace"))
      add_trace("the simulation", [&] { return confirm_walk(job, *walk); });
    for (const Field& property : report["properties"].items()) add_claim(job, property);
    add_certificates(SavedCertificates(job), job, &job.instance.network(), report);
    add_proofs(job, report);
    if (const std::optional<Field> details = report.find("measure_details")) {
      for (const auto& [name, detail] : details->members()) {
        add_measure(job, name, report["measures"][name], detail);
      }
    }
    say("\n");
  }

  // `stop` is why some traces were not looked at.
  int conclude(const std::optional<Unfinished>& stop) {
    const std::scoped_lock lock(mutex_);
    concluded_ = true;
    confirmed_.stopped = stop;
    const ExitStatus status = stop ? print_stop(*stop) : print_outcome();
    if (rejected_ > 0 || !wants_export(options_) || (!job_ && !every_network_)) return status;
    const Presentation pictures{
        .job = job_ ? static_cast<const JobTemplate&>(*job_) : *every_network_,
        .draft = [](const Report& /*report*/, bool /*is_bare*/) { return text_printout(""); },
        .export_picture =
            [&](const Report& report, bool /*is_bare*/, const Options& one) {
              if (job_) return export_report(*job_, report, one);
              DegreeJob shown = *every_network_;
              shown.report = report;
              export_report(shown, one);
            },
        .status = [&](const Report& /*report*/) { return status; }};
    return present(pictures, confirmed_, options_, context_);
  }

 private:
  ExitStatus print_stop(const Unfinished& stop) const {
    print(layout_.style(Ink::doubt, fmt::format("Stopped: {}.", stop.what())) + '\n');
    if (rejected_ > 0) return worse(print_outcome(), exit_status(stop));
    print(fmt::format("Confirmed {} until then.\n", evidence_count()));
    return exit_status(stop);
  }

  void in_turn(const std::function<void()>& step) {
    const std::scoped_lock lock(mutex_);
    if (concluded_) throw Unfinished(confirmed_.stopped.value());
    step();
  }

  void say(const std::string& text) {
    in_turn([&] { print(text); });
  }

  ExitStatus print_outcome() const {
    if (rejected_ > 0) {
      const bool is_of_one_kind =
          std::max({traces_, certificates_, proofs_}) == traces_ + certificates_ + proofs_;
      print(
          layout_.style(Ink::bad, fmt::format("Rejected {} {} {}.", rejected_,
                                              is_of_one_kind ? "of" : "among", evidence_count())) +
          '\n');
      return exit_fails;
    }
    print(traces_ + certificates_ + proofs_ == 0
              ? "There is no trace to replay. A verdict without one is not checked again.\n"
              : layout_.style(Ink::good, "Confirmed " + evidence_count() + ".") + '\n');
    return exit_holds;
  }

  std::string evidence_count() const {
    std::vector<std::string> counts;
    if (traces_ > 0 || certificates_ + proofs_ == 0) counts.push_back(counted(traces_, "trace"));
    if (certificates_ > 0) counts.push_back(counted(certificates_, "certificate"));
    if (proofs_ > 0) counts.push_back(counted(proofs_, "proof"));
    return with_and(counts);
  }

  // Each trace has a network of its own.
  void add_every_network(const Field& report) {
    DegreeJob next{read_open_job_template(report)};
    if (const std::optional<Field> degree = report.find("max_degree"))
      next.max_degree = static_cast<int>(degree->integer(1, Network::max_size));
    in_turn([&] {
      every_network_.emplace(std::move(next));
      job_.reset();
      confirmed_ = {};
    });
    DegreeJob& whole = *every_network_;
    check_stated(report, "protocol", whole.protocol->name);
    say(text_heading(whole, layout_.style));
    add_certificates({whole, whole.max_degree}, whole, nullptr, report);
    const auto text_of = [&](const ClaimResult& result) {
      return text_proof(whole, result, layout_.style);
    };
    confirm_proofs(whole, report, context_, proof_listener(text_of));
    for (const Field& property : report["properties"].items()) {
      if (!property.find("trace")) continue;
      const Field network = property["network"];
      const Job job = read_job_template(report, network).on(read_plan(network), context_);
      check_parameters(job.instance, network["parameters"]);
      if (whole.max_degree != 0 && job.instance.network().max_degree() > whole.max_degree)
        network.refuse("has a degree above max_degree");
      say("\n" + text_heading(job, {}, layout_.style));
      add_claim(job, property);
    }
    say("\n");
  }

  // An accepted proof takes the place of the claim's certificate, which it has too.
  ProofListener proof_listener(std::function<std::string(const ClaimResult&)> text_of) {
    const auto accept = [this, text_of = std::move(text_of)](ClaimResult result) {
      const std::string text = text_of(result);
      in_turn([&] {
        ++proofs_;
        std::erase_if(confirmed_.claims, [&](const ClaimResult& known) {
          return known.claim == result.claim && known.certificate && result.certificate;
        });
        confirmed_.claims.push_back(std::move(result));
        print(text);
      });
    };
    return {accept, [this](const std::string& name, const Rejected& why) {
              reject("the proof of " + name, why, proofs_);
            }};
  }

  void add_proofs(const Job& job, const Field& report) {
    const auto text_of = [&](const ClaimResult& result) {
      return text_proof(job.instance, result, layout_);
    };
    confirm_proofs(job, report, confirmed_.claims, context_, proof_listener(text_of));
    std::vector<std::string> unproved;
    for (const Field& property : report["properties"].items()) {
      const ClaimResult result = read_answer(*job.protocol, property);
      const Claim& claim = job.protocol->claims[result.claim];
      if (!property.find("proof")) {
        if (result.verdict == Verdict::holds && (result.method || proofs_ > 0) &&
            claim.form != Form::witness)
          unproved.push_back(claim.name);
      } else if (claim.within && claim.scope.forall.empty() && rejected_ == 0) {
        check_bound(job, property, claim, {});
      }
    }
    if (unproved.empty()) return;
    say('\n' + paragraph(fmt::format("The report has no proof of {}.", joined(unproved)), ""));
  }

  static void check_bound(const Job& job, const Field& property, const Claim& claim,
                          const Bindings& bindings) {
    check_stated(property, "unit", plural_of(claim.unit));
    check_stated(property, "within", bound_of(job.instance, *claim.within, bindings));
  }

  void add_certificates(SavedCertificates saved, const JobTemplate& job_template,
                        const Network* network, const Field& report) {
    for (const Field& property : report["properties"].items()) {
      const std::optional<Field> certificate = property.find("certificate");
      if (!certificate) continue;
      ClaimResult result = read_answer(*job_template.protocol, property);
      try {
        saved.confirm(*certificate, result);
      } catch (const Rejected& rejection) {
        reject("the certificate of " + property["name"].text(), rejection, certificates_);
        continue;
      }
      in_turn([&] {
        ++certificates_;
        confirmed_.claims.push_back(std::move(result));
      });
    }
    say(text_certificates(*job_template.protocol, network, confirmed_, layout_));
  }

  // A field that only repeats what the sources say may be left out, but must not differ.
  static void check_stated(const Field& object, const char* key, const Json& right) {
    const std::optional<Field> stated = object.find(key);
    if (stated && stated->json() != right)
      stated->refuse("must be " + right.dump() + ", as the sources say");
  }

  static void check_parameters(const Instance& instance, const Field& stated) {
    const Protocol& protocol = instance.protocol();
    for (int i = 0; i < std::ssize(protocol.parameters); ++i) {
      const Field value = stated[protocol.parameters[i].name];
      if (!stands_for(protocol, value.json(), instance.parameter(i))) {
        value.refuse("must be " + instance.describe(instance.parameter(i)) +
                     ", as the sources and amendments say");
      }
    }
  }

  // Counts one trace. It prints the text that `confirm` gives, or why that rejects the trace.
  void add_trace(const std::string& name, const std::function<std::string()>& confirm) {
    try {
      const std::string text = confirm();
      in_turn([&] {
        ++traces_;
        print(text);
      });
    } catch (const Rejected& rejection) {
      reject("the trace of " + name, rejection, traces_);
    }
  }

  std::string confirm_execution(const Job& job, const Field& saved) {
    Trace trace = read_trace(job.instance, saved);
    Protocol protocol = job.instance.protocol();
    if (saved.flag("any_start")) {
      protocol.initial = nullptr;
      say("\n  The start was set by hand, and need not be initial.\n");
    }
    const Instance instance = job.instance.with(std::move(protocol));
    const Evidence evidence(instance, job.request.daemon, {}, trace);
    std::string text = text_trace(job.instance, trace, {.layout = layout_, .rounds = true});
    in_turn([&] { confirmed_.execution = std::move(trace); });
    return text;
  }

  std::string confirm_walk(const Job& job, const Field& saved) const {
    const DeltaPath path = read_long_trace(job.instance, saved);
    confirm_long_execution(job.instance, job.request.daemon, path);
    return text_trace(job.instance, path, {.layout = layout_});
  }

  void reject(const std::string& evidence, const Rejected& rejection, std::size_t& count) {
    Error error(fmt::format("{} is rejected: {}", evidence, rejection.what()), rejection.span,
                rejection.hint);
    const Protocol* protocol = job_ ? job_->protocol.get() : nullptr;
    if (protocol != nullptr && protocol->is_migrated &&
        (protocol->faults.kind != FaultKind::none || has_channels(*protocol))) {
      if (!error.hint.empty()) error.hint += '\n';
      error.hint +=
          "An earlier settle wrote this report, and the meaning of faults and of lossy channels "
          "has changed since. The trace is no longer allowed, so run the check again.";
    }
    in_turn([&] {
      ++count;
      ++rejected_;
      print_note(draw(error, note_style()));
    });
  }

  void add_claim(const Job& job, const Field& property) {
    const Protocol& protocol = job.instance.protocol();
    const std::string& name = property["name"].text();
    ClaimResult result{find_claim(protocol, name), read_verdict(property["verdict"])};
    if (const std::optional<Field> worst = property.find("worst_case")) {
      result.worst_case = read_amount(*worst, property.flag("lower_bound"));
    }
    replay(job, protocol.claims[result.claim].scope, name, property, result);
    if (!result.trace) return;
    if (every_network_) result.network = std::make_shared<Instance>(job.instance);
    if (const Claim& claim = protocol.claims[result.claim]; claim.within && rejected_ == 0)
      check_bound(job, property, claim, result.trace->bindings);
    in_turn([&] { confirmed_.claims.push_back(std::move(result)); });
  }

  void add_measure(const Job& job, const std::string& name, const Field& amount,
                   const Field& detail) {
    const Protocol& protocol = job.instance.protocol();
    MeasureResult result{find_measure(protocol, name),
                         read_amount(amount, detail.flag("lower_bound"))};
    result.averaging.uniform_scheduler = detail.find("scheduler").has_value();
    if (const auto starts = detail.find("starts"))
      result.averaging.starts = read_starts(starts->text());
    replay(job, protocol.measures[result.measure].scope, name, detail, result);
    if (result.trace) in_turn([&] { confirmed_.measures.push_back(std::move(result)); });
  }

  template <class Result>
  void replay(const Job& job, const Scope& scope, const std::string& name, const Field& answer,
              Result& result) {
    const std::optional<Field> saved = answer.find("trace");
    if (!saved) return;
    add_trace(name, [&] {
      confirm_saved(job, scope, *saved, result);
      return text_evidence(job, result, layout_);
    });
  }

  const Options& options_;
  Context& context_;
  Layout layout_;
  std::mutex mutex_;
  bool concluded_ = false;
  // The report at hand is one of these two.
  std::optional<Job> job_;
  std::optional<DegreeJob> every_network_;
  Report confirmed_;  // its traces, certificates and proofs
  std::size_t traces_ = 0;
  std::size_t certificates_ = 0;
  std::size_t proofs_ = 0;
  std::size_t rejected_ = 0;
};

// A sweep prints one report on each line. Any other file is one report.
std::vector<std::string_view> reports_in(std::string_view text) {
  std::vector<std::string_view> reports;
  for (std::size_t end = 0;
       (end = text.find("\n{\"format\":")) != std::string_view::npos && end > 0;) {
    reports.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  reports.push_back(text);
  return reports;
}

void replay_file(const Options& options, const Context& context, Replay& replay) {
  const std::string& file = options.operands.front();
  const std::string text = read_whole(file, largest_report);
  const std::vector<std::string_view> reports = reports_in(text);
  if (reports.size() > 1 && wants_export(options)) {
    throw Misuse(fmt::format("a picture shows one report, and {} holds {}", file, reports.size()));
  }
  const Context::Scope scope(context);
  for (std::size_t i = 0; i < reports.size(); ++i) {
    const std::string name = reports.size() == 1 ? file : fmt::format("{}:{}", file, i + 1);
    const Json json = parse_json(reports[i], name);
    replay.add(Field(json, name + ": $"));
  }
}

int run_replay(const Options& options, Context& context) {
  const LargeNetworks large;
  Replay replay(options, context);
  const auto stopped = run_until_stopped(
      context, [&] { replay_file(options, context, replay); },
      [&](const Unfinished& stop) { return replay.conclude(stop); });
  return stopped ? *stopped : replay.conclude(std::nullopt);
}

}  // namespace

Command replay_command() {
  return {"replay",
          "TRACE.json [options]",
          "re-check the traces and proofs of a saved report, step by step",
          {{"Input", {operand_flag("TRACE", "what --json printed, or - for standard input")}},
           {"Output", {full_flag()}},
           export_flags(),
           {"Resources", {memory_flag(), timeout_flag()}}},
          {"settle replay trace.json",
           "settle check matching --graph ring:3 --daemon distributed --json | settle replay -"},
          run_replay};
}

}  // namespace settle
