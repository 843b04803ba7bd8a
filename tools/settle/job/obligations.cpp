#include "tools/settle/job/obligations.h"

#include <fmt/core.h>

#include <cctype>
#include <filesystem>
#include <fstream>
#include <set>
#include <system_error>
#include <vector>

#include "core/base/wording.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

namespace fs = std::filesystem;

// Different claims get different names.
std::string folder_name(const Protocol& protocol, int claim) {
  constexpr std::size_t longest = 100;
  std::string name;
  for (const unsigned char c : protocol.claims[claim].name) {
    const bool is_plain = std::isalnum(c) != 0 || c == '_' || (c == '.' && !name.empty());
    name += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return name.size() <= longest ? name : fmt::format("{}-{}", name.substr(0, longest), claim);
}

std::string first_line(const fs::path& file) {
  return fmt::format("; settle wrote {}/{}, and its next run with --certificate deletes it.\n",
                     file.parent_path().filename().string(), file.filename().string());
}

bool is_numbered(const fs::path& file) {
  return file.extension() == ".smt2" &&
         file.stem().string().find_first_not_of("0123456789") == std::string::npos;
}

bool is_obligation(const fs::directory_entry& entry) {
  if (entry.is_symlink() || !entry.is_regular_file()) return false;
  const std::string wanted = first_line(entry.path());
  std::string found(wanted.size(), ' ');
  std::ifstream(entry.path()).read(found.data(), std::ssize(found));
  return found == wanted;
}

std::vector<fs::path> earlier_obligations(const std::string& folder, const Protocol& protocol) {
  std::set<fs::path> needed;
  for (int i = 0; i < std::ssize(protocol.claims); ++i) needed.insert(folder_name(protocol, i));
  const auto refuse = [](const fs::path& path) {
    throw Misuse(
        fmt::format("--certificate may overwrite {}, which settle did not write", path.string()),
        "nothing was written; move it, or name another folder");
  };
  std::vector<fs::path> files;
  for (const fs::directory_entry& part : fs::directory_iterator(folder)) {
    const bool is_needed = needed.contains(part.path().filename());
    if (part.is_symlink() || !part.is_directory()) {
      if (is_needed) refuse(part.path());
      continue;
    }
    for (const fs::directory_entry& entry :
         fs::directory_iterator(part, fs::directory_options::skip_permission_denied)) {
      if (!is_numbered(entry.path())) continue;
      if (is_obligation(entry)) {
        files.push_back(entry.path());
      } else if (is_needed) {
        refuse(entry.path());
      }
    }
  }
  return files;
}

}  // namespace

void clear_obligations(const std::string& folder, const Protocol& protocol) {
  make_folders(folder);
  expect_writable(path_in(folder, "1.smt2"));
  try {
    for (const fs::path& file : earlier_obligations(folder, protocol)) {
      fs::remove(file);
      std::error_code is_not_empty;
      fs::remove(file.parent_path(), is_not_empty);
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("cannot clear {}: {}", error.path1().string(), error.code().message()));
  }
}

std::string write_obligations(const std::string& folder, const DegreeJob& job,
                              const Context& context) {
  std::size_t proofs = 0, obligations = 0;
  std::vector<std::string> proved_otherwise;
  for (const ClaimResult& result : job.report.claims) {
    const std::string& name = job.protocol->claims[result.claim].name;
    if (!result.proof) {
      if (result.verdict == Verdict::holds) proved_otherwise.push_back(name);
      continue;
    }
    const std::vector<std::string> all = job.check(result.claim, *result.proof, context, true);
    const fs::path own = path_in(folder, folder_name(*job.protocol, result.claim));
    make_folders(own);
    const std::size_t digits = std::max<std::size_t>(3, std::to_string(all.size()).size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      const fs::path file = own / fmt::format("{:0{}}.smt2", i + 1, digits);
      replace_file(
          file, fmt::format("{}; Obligation {} of {} for `{}` of {}.\n{}", first_line(file), i + 1,
                            all.size(), name, job.protocol->name, all[i]));
    }
    ++proofs;
    obligations += all.size();
  }
  std::string note =
      proofs == 0
          ? fmt::format("No claim holds by theorem, so no obligation is written to {}.\n", folder)
          : fmt::format("Wrote {} of {} to {}.\n", counted(obligations, "obligation"),
                        counted(proofs, "proof"), folder);
  if (proved_otherwise.empty()) return note;
  return note + fmt::format(
                    "There are none for {}, which --max-degree has proved without the "
                    "solver.\n",
                    joined(proved_otherwise));
}

}  // namespace settle
