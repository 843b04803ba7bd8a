#include "tools/settle/cli/flags.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "core/language/models.h"

namespace settle {
namespace {

using Text = const std::string&;

template <class Number>
Number read_within(Text text, Number least, Number greatest, const char* kind) {
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure == std::errc() && end == text.data() + text.size() && least <= number &&
      number <= greatest) {
    return number;
  }
  throw Misuse(fmt::format("expected {} from {} to {}, not '{}'", kind, least, greatest, text));
}

void add_parameter(Options& options, Text text) {
  const std::size_t sign = text.find('=');
  const std::string name = split_outside_brackets(text, "=").front();
  if (sign == std::string::npos || name.empty() || sign + 1 == text.size()) {
    throw Misuse(fmt::format("expected NAME=VALUE, not '{}'", text));
  }
  std::string& value = options.parameters[name] = text.substr(sign + 1);
  const std::vector<std::string> ends = split_outside_brackets(value, "..");
  options.open_parameters.erase(name);
  if (ends.size() == 2 && !ends[0].empty() && ends[1].empty()) {
    value = ends[0];
    options.open_parameters.insert(name);
  }
}

void set_faults(Options& options, Text text) {
  const std::size_t colon = text.find(':');
  const std::optional<FaultKind> kind = parse_fault_kind(text.substr(0, colon));
  if (!kind)
    refuse_name("kind of fault", text.substr(0, colon),
                {"transient", "link", "crash", "byzantine", "byzantine-broadcast", "none"});
  if (text != "none" && (colon == std::string::npos || kind == FaultKind::none))
    throw Misuse(
        fmt::format("expected none, or a kind and a number such as transient:1, not '{}'", text));
  const int count =
      text == "none" ? 0 : read_within(text.substr(colon + 1), 1, 1'000'000, "a number of faults");
  options.faults = describe(Faults{*kind, count});
}

void add_names(std::vector<std::string>& names, Text list) {
  for (std::string& name : split_outside_brackets(list)) names.push_back(std::move(name));
}

}  // namespace

std::int64_t read_integer(Text text, std::int64_t least, std::int64_t greatest) {
  return read_within(text, least, greatest, "a whole number");
}

double read_number(Text text, double least, double greatest) {
  return read_within(text, least, greatest, "a number");
}

double read_seconds(Text text) { return read_within(text, 1e-6, 1e9, "a number of seconds"); }

std::uint64_t read_bytes(Text text) {
  double number = 0;
  const char* const end = text.data() + text.size();
  std::string unit(std::from_chars(text.data(), end, number).ptr, end);
  std::erase(unit, ' ');
  for (char& letter : unit) letter = static_cast<char>(letter & ~0x20);
  const std::size_t prefix = unit.empty() ? std::string::npos : std::string("KMGT").find(unit[0]);
  if (prefix != std::string::npos) {
    number = std::ldexp(number, 10 * static_cast<int>(prefix + 1));
    unit.erase(0, unit.ends_with("IB") ? 2 : 1);
  }
  if ((unit.empty() || unit == "B") && number >= 1 && number <= 0x1p60) {
    return static_cast<std::uint64_t>(number);
  }
  throw Misuse(fmt::format("expected a size such as 512M or 8G, not '{}'", text));
}

OverStarts read_starts(Text text) {
  return static_cast<OverStarts>(
      find_name({over_starts_names.begin(), over_starts_names.end()}, "choice", text));
}

Flag text_flag(std::string names, std::string value, std::string help,
               std::string Options::* field) {
  return {std::move(names), std::move(value), std::move(help), [=](Options& options, Text text) {
            if (text.empty()) throw Misuse("the value is empty");
            options.*field = text;
          }};
}

Flag output_flag(std::string name, std::string help, std::string Options::* field) {
  Flag flag = text_flag(std::move(name), "FILE", std::move(help), field);
  flag.output = field;
  return flag;
}

Flag choice_flag(std::string name, Text choices, std::string help, void (*set)(Options&, int)) {
  return {std::move(name), choices, std::move(help), [=](Options& options, Text text) {
            set(options, find_name(split_outside_brackets(choices, "|"), "choice", text));
          }};
}

Flag switch_flag(std::string names, std::string help, bool Options::* field) {
  return {std::move(names), "", std::move(help), [=](Options& o, Text) { o.*field = true; }};
}

Flag operand_flag(std::string name, std::string help, Flag::Use use) {
  return {std::move(name), "", std::move(help),
          [](Options& o, Text text) { o.operands.push_back(text); }, use};
}

Flag full_flag() { return switch_flag("--full", "print long traces in full", &Options::full); }

Flag memory_flag() {
  return {"--memory", "SIZE", "such as 8G; by default most of what the machine allows",
          [](Options& o, Text text) { o.memory = read_bytes(text); }};
}

Flag timeout_flag() {
  return {"--timeout", "SECONDS", "then stop, and report what is known",
          [](Options& o, Text text) { o.timeout = read_seconds(text); }};
}

FlagGroup protocol_flags() {
  return {
      "Protocol",
      {{"PROTOCOL", "", "a .stab file, or a name from 'settle list'",
        [](Options& o, Text text) { o.protocol = text; }, Flag::Use::required},
       {"-p,--param", "NAME=VALUE", "give a parameter a value (repeatable)", add_parameter},
       {"--initial", "COND", "start only in the initial configurations that meet COND",
        [](Options& o, Text text) { o.initial.push_back(text); }},
       {"--faults", "KIND:K",
        "up to K faults: transient:K, link:1, crash:K, byzantine:K, byzantine-broadcast:K, or none",
        set_faults}}};
}

FlagGroup network_flags() {
  return {"Network",
          {{"--graph", "GRAPH",
            "ring:N, path:N, star:N, complete:N, grid:RxC, torus:RxC, hypercube:D, a random gnp:N, "
            "disk:N, regular:N or random-tree:N, links such as 0-1,1-2, or a file",
            [](Options& o, Text text) { o.graph = text; }, Flag::Use::required},
           text_flag("--ids", "LIST", "the id of each process, such as 2,0,1, or random",
                     &Options::ids),
           text_flag("--root", "NODE", "the root, by index or name, or random (default 0)",
                     &Options::root)}};
}

FlagGroup daemon_flags() {
  return {
      "Daemon (by default the protocol's own)",
      {choice_flag("--daemon", "central|locally-central|distributed|synchronous",
                   "who may move in one step",
                   [](Options& o, int i) { o.daemon_kind = static_cast<DaemonKind>(i); }),
       choice_flag("--fairness", "unfair|weak|strong|global",
                   "whom the daemon must serve in the end",
                   [](Options& o, int i) { o.fairness = static_cast<Fairness>(i); }),
       choice_flag("--fairness-by", "process|action", "whether fairness is owed to each action too",
                   [](Options& o, int i) { o.fairness_by_action = i == 1; }),
       {"--bound", "K|none", "while a process waits, another moves at most K times",
        [](Options& o, Text text) {
          o.bound = text == "none" ? 0 : read_within(text, 1, 1'000'000, "none or a number");
        }}}};
}

FlagGroup question_flags() {
  return {
      "Questions (by default every property and query)",
      {{"--property", "NAME", "check only this property, query or lemma (repeatable)",
        [](Options& o, Text text) { add_names(o.properties, text); }},
       switch_flag("--lemmas", "also check every lemma; only a named one decides the exit status",
                   &Options::lemmas),
       {"--eval", "FORM", "check only this claim, written as after 'property NAME:' (repeatable)",
        [](Options& o, Text text) { o.eval.push_back(text); }},
       {"--measure", "NAMES|FORM",
        "also compute steps, moves, rounds, expected-steps and so on, a declared one, or one "
        "written as after 'measure NAME:'",
        [](Options& o, Text text) {
          is_measure_form(text) ? o.measures.push_back(text) : add_names(o.measures, text);
        }}}};
}

FlagGroup chance_flags() {
  return {"Expected times and probabilities",
          {choice_flag("--scheduler", "adversary|uniform",
                       "whether the daemon's choices are the worst, or made at random",
                       [](Options& o, int i) { o.averaging.uniform_scheduler = i == 1; }),
           {"--starts", "worst|longest|shortest|average",
            "the start that is farthest from the target or nearest to it, or the mean over all; "
            "for a time, worst is longest",
            [](Options& o, Text text) { o.averaging.starts = read_starts(text); }}}};
}

FlagGroup census_flags() {
  constexpr std::int64_t most_listed = 1'000'000;
  return {"All configurations",
          {text_flag("--list", "COND", "list the reachable configurations that meet COND",
                     &Options::list),
           {"--list-limit", "N", "list no more than these (default 100)",
            [](Options& o, Text text) { o.list_limit = read_integer(text, 0, most_listed); }},
           {"--worst", "N", "list the N worst starts of each worst case (by default of steps)",
            [](Options& o, Text text) { o.worst = read_integer(text, 1, most_listed); }},
           {"--histogram", "NAMES",
            "count the starts by their worst case in steps, moves, rounds or a declared measure",
            [](Options& o, Text text) { add_names(o.histograms, text); }}}};
}

FlagGroup engine_flags() {
  return {"Engine",
          {choice_flag("--symmetry", "on|off", "search one of each set of symmetric configurations",
                       [](Options& o, int i) { o.reductions.symmetry = i == 0; }),
           choice_flag("--serialization", "on|off",
                       "skip steps that equal a series of smaller ones, and a bound's counters",
                       [](Options& o, int i) { o.reductions.serialization = i == 0; }),
           choice_flag("--tables", "on|off", "tabulate guards and predicates before the search",
                       [](Options& o, int i) { o.reductions.tables = i == 0; }),
           choice_flag("--blocks", "on|off", "search thousands of configurations at once, as bits",
                       [](Options& o, int i) { o.reductions.blocks = i == 0; }),
           choice_flag("--store", "auto|indexed|hashed|diagrams", "how configurations are kept",
                       [](Options& o, int i) { o.store = static_cast<Store>(i); }),
           {"--precision", "WIDTH", "the relative width of an enclosure (default 1e-6)",
            [](Options& o, Text text) { o.precision = read_number(text, 1e-14, 0.5); }}}};
}

FlagGroup resource_flags() {
  return {"Resources",
          {{"--threads", "N", "by default one for each core",
            [](Options& o, Text text) {
              o.threads = static_cast<int>(read_integer(text, 1, Resources::most_threads));
            }},
           memory_flag(),
           timeout_flag(),
           {"--seed", "N", "for random graphs, ids and roots, and for random executions",
            [](Options& o, Text text) {
              o.seed = read_within<std::uint64_t>(
                  text, 0, std::numeric_limits<std::uint64_t>::max(), "a whole number");
            }}}};
}

FlagGroup report_flags() {
  return {"Output",
          {switch_flag("--json", "print JSON in place of text", &Options::json), full_flag()}};
}

}  // namespace settle
