#include "tools/settle/job/prepare.h"

#include <fmt/core.h>

#include <utility>

#include "checker/study/sampled_network.h"
#include "checker/verify.h"
#include "core/base/suggest.h"
#include "core/base/wording.h"
#include "core/base/words.h"
#include "core/language/limits.h"
#include "core/topology/labels.h"
#include "core/topology/read_graph.h"
#include "specs/bundle.h"
#include "tools/settle/cli/command.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

Source read_source(const std::string& path) {
  Source source{path, plain_text(read_whole(path, language_limits::file_bytes))};
  if (is_bundled(source)) source.name.insert(0, "./");
  return source;
}

}  // namespace

Source find_protocol(const std::string& argument, const std::string& folder) {
  if (const BundledFile* file = find_bundled(argument)) return file->source();
  for (const char* extension : {"", ".stab"}) {
    const std::string path = path_in(folder, argument + extension);
    if (is_file(path)) return read_source(path);
  }
  throw Misuse("'" + path_in(folder, argument) + "' is neither a file nor a bundled protocol",
               bundle_hint(argument.substr(0, argument.rfind(".stab"))));
}

FindSource find_imports() {
  auto files = std::make_shared<std::map<std::string, Source>>();  // by real path
  return [files](const Source& importer, const std::string& request) -> std::optional<Source> {
    if (is_bundled(importer)) return import_bundled(importer, request);
    const std::string itself = real_path(importer.name);
    files->try_emplace(itself, importer);
    const bool is_path = request.find_first_of("./") != std::string::npos;
    for (const char* extension : {is_path ? "" : ".stab", is_path ? ".stab" : ".STAB"}) {
      const std::string path = path_in(folder_of(importer.name), request + extension);
      const std::string real = real_path(path);
      // A file may have the name of the bundled module that it imports.
      if (!is_file(path) || (real == itself && find_bundled(request) != nullptr)) continue;
      if (!files->contains(real)) files->emplace(real, read_source(path));
      return files->at(real);
    }
    return import_bundled(importer, request);
  };
}

std::string bundle_hint(const std::string& name) {
  std::vector<std::string> names;
  for (const BundledFile& file : bundled_files()) names.emplace_back(file.name);
  if (find_bundled(name) != nullptr) return "the bundled one is called '" + name + "'";
  const std::string guess = did_you_mean(name, names);
  return guess.empty() ? "'settle list' shows what is bundled" : guess;
}

JobTemplate prepare_job_template(const Options& options) {
  if (options.ids == "all" || options.root == "all") {
    throw Misuse("this command takes one choice of ids and root", "'settle sweep' can try all");
  }
  return prepare_job_template(spec_to_load(options),
                              find_protocol(options.protocol, options.folder), find_imports());
}

Job prepare_job(const JobTemplate& job_template, const Options& options, const Context& context) {
  const Context::Scope scope(context);
  NetworkPlan plan = read_graph(locate_graph(options.graph, options.folder), options.seed);
  label_network(plan, options);
  return job_template.on(std::move(plan), context);
}

bool names_a_family(const Options& options) {
  const bool is_family = !options.graphs.empty();
  const auto expect = [&](bool wants_family, const char* flag, bool is_given) {
    if (!is_given || wants_family == is_family) return;
    if (is_family) throw Misuse(fmt::format("give {} or --graphs, and not both", flag));
    throw Misuse(fmt::format("{} needs --graphs", flag),
                 "a family may be one graph, as in --graphs ring:5");
  };
  expect(false, "--graph", !options.graph.empty());
  expect(false, "--max-degree", options.max_degree.has_value());
  expect(false, "--certificate", !options.certificate.empty());
  expect(false, "--tikz", !options.tikz.empty());
  expect(false, "--dot", !options.dot.empty());
  expect(false, "--itf", !options.itf.empty());
  expect(true, "--ids all", options.ids == "all" && !options.covers_every_network());
  expect(true, "--root all", options.root == "all" && !options.covers_every_network());
  expect(true, "--ports all", options.all_ports);
  expect(true, "--orientation all", options.all_orientations);
  expect(true, "--numbering all", options.all_numberings);
  expect(true, "--group-by", !options.grouping.empty());
  expect(true, "--csv", !options.csv.empty() && !options.samples);
  expect(true, "--latex", !options.latex.empty() && !options.samples);
  expect(true, "--pgfplots", !options.pgfplots.empty() && !options.samples);
  expect(true, "--journal", !options.journal.empty());
  expect(true, "--instance-timeout", options.instance_timeout.has_value());
  return is_family;
}

void expect_one_coverage(const Options& options) {
  if (options.covers_every_network()) {
    if (options.ids.empty() && options.root.empty()) return;
    throw Misuse("a proof for every network covers all ids and roots",
                 "leave out --ids and --root, or give --graph");
  }
  if (options.max_degree) {
    throw Misuse("give --graph or --max-degree, and not both",
                 "--graph GRAPH asks about one network, --graphs FAMILY about each of a family, "
                 "and --max-degree D about every connected graph of that degree or less");
  }
  if (!options.certificate.empty()) {
    throw Misuse("--certificate writes the obligations of a proof for every network",
                 "leave out --graph, or save this proof with --json for 'settle replay'");
  }
}

Report prove_for_every_network(const JobTemplate& job_template, const Options& options,
                               Context& context) {
  const Context::Scope scope(context);
  return verify(job_template.protocol, options.max_degree.value_or(0), job_template.request,
                context);
}

std::string with_graph_files_moved(const std::string& argument, const std::string& folder,
                                   const std::function<std::string(const std::string&)>& move) {
  if (is_file(path_in(folder, argument))) return move(argument);
  const std::size_t end = start_of_suffixes(argument);
  const std::string graph = argument.substr(0, end);
  if (is_file(path_in(folder, graph))) return move(graph) + argument.substr(end);
  std::vector<std::string> items;
  bool any = false;
  for (const std::string_view item : words::split(graph, ",")) {
    std::string& text = items.emplace_back(item);
    if (!is_file(path_in(folder, text))) continue;
    text = move(text);
    any = true;
  }
  return any ? joined(items, ",") + argument.substr(end) : argument;
}

std::string locate_graph(const std::string& argument, const std::string& folder) {
  if (folder.empty()) return argument;
  return with_graph_files_moved(argument, folder,
                                [&](const std::string& file) { return path_in(folder, file); });
}

}  // namespace settle
