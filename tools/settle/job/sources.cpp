#include "tools/settle/job/sources.h"

#include "core/base/suggest.h"
#include "core/language/limits.h"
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

}  // namespace settle
