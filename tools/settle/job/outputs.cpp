#include "tools/settle/job/outputs.h"

#include <fmt/core.h>

#include "core/topology/labels.h"
#include "specs/bundle.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

struct Output {
  std::string flag;
  std::string path;
};

std::vector<Output> outputs_of(const Command& command, const Options& options) {
  std::vector<Output> outputs;
  for (const FlagGroup& group : command.groups) {
    for (const Flag& flag : group.flags) {
      if (flag.output == nullptr || (options.*flag.output).empty()) continue;
      outputs.push_back({flag.long_name(), options.*flag.output});
    }
  }
  return outputs;
}

std::string journal_of(const Options& options) {
  if (options.journal.empty() || options.journal == "none") return "";
  return path_in(options.folder, options.journal);
}

std::string input_path(const std::string& argument) {
  return argument == "-" ? "/dev/stdin" : argument;
}

void add_protocol_files(const Options& options, std::vector<std::string>& files) {
  // A pipe can be read only once.
  if (options.protocol.empty() || is_stream(path_in(options.folder, options.protocol))) return;
  try {
    const Source main = find_protocol(options.protocol, options.folder);
    if (is_bundled(main)) return;
    files.push_back(main.name);
    const FindSource find = find_imports();
    load_protocol(main, [&](const Source& importer, const std::string& request) {
      std::optional<Source> found = find(importer, request);
      if (found && !is_bundled(*found)) files.push_back(found->name);
      return found;
    });
  } catch (const Error&) {
    return;  // the run itself meets this error, and reports it
  }
}

std::vector<std::string> inputs_of(const Options& options) {
  std::vector<std::string> files;
  add_protocol_files(options, files);
  for (const std::string& argument : {options.graph, options.graphs}) {
    if (argument.empty()) continue;
    if (argument.substr(0, start_of_suffixes(argument)) == "-") files.push_back(input_path("-"));
    with_graph_files_moved(argument, options.folder, [&](const std::string& file) {
      return files.emplace_back(path_in(options.folder, file));
    });
  }
  return files;
}

void refuse_if_same(const Output& output, const std::string& path, const std::string& role) {
  if (!is_same_file(output.path, path)) return;
  throw Misuse(fmt::format("{} {} would overwrite {} {}", output.flag, output.path, role, path),
               "nothing was written; name another file");
}

}  // namespace

bool has_outputs(const Command& command, const Options& options) {
  return !outputs_of(command, options).empty();
}

bool prints_into_its_journal(const Options& options) {
  const std::string journal = journal_of(options);
  return !journal.empty() && !is_stream(journal) && is_standard_output(journal);
}

std::vector<std::string> files_used_by(const Options& options) {
  std::vector<std::string> files = inputs_of(options);
  if (!journal_of(options).empty()) files.push_back(journal_of(options));
  return files;
}

void check_outputs(const Command& command, const Options& options,
                   const std::vector<std::string>& also_read) {
  std::vector<Output> outputs = outputs_of(command, options);
  for (const Output& output : outputs) expect_writable(output.path);
  // These are added to and never replaced, so several outputs may share one.
  std::erase_if(outputs, [](const Output& output) {
    return is_stream(output.path) || is_standard_output(output.path);
  });
  const std::string journal = journal_of(options);
  if (prints_into_its_journal(options)) {
    throw Misuse("standard output goes to the journal " + journal, "name another file");
  }
  if (outputs.empty()) return;

  std::vector<std::string> inputs = inputs_of(options);
  inputs.insert(inputs.end(), also_read.begin(), also_read.end());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Output& output = outputs[i];
    if (!journal.empty()) refuse_if_same(output, journal, "the journal");
    for (const std::string& input : inputs) refuse_if_same(output, input, "the input");
    for (const std::string& operand : options.operands) {
      if (output.flag != "--record") refuse_if_same(output, input_path(operand), "the input");
    }
    for (std::size_t j = 0; j < i; ++j) {
      refuse_if_same(output, outputs[j].path, "the output of " + outputs[j].flag);
    }
  }
}

}  // namespace settle
