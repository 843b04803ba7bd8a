#include "checker/proof/logic/z3_session.h"

#include <dlfcn.h>
#include <z3.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/locality/no_proof.h"

namespace settle::logic {
namespace {

template <class Pointer>
Pointer z3_function(const char* name) {
  static void* const library = dlopen("libz3.so.4", RTLD_NOW | RTLD_LOCAL);
  void* const function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr)
    throw NoProof("This proof needs the library of Z3, libz3.so.4, which is not installed.");
  return reinterpret_cast<Pointer>(function);
}

#define SETTLE_Z3(name) z3_function<decltype(&(name))>(#name)

}  // namespace

Z3Session::Z3Session(const Context& context) : context_(context) {
  // A script that is given to the library cannot set this option itself.
  static std::once_flag once;
  std::call_once(once, [] { SETTLE_Z3(Z3_global_param_set)("unsat_core", "true"); });
  Z3_config config = SETTLE_Z3(Z3_mk_config)();
  z3_ = SETTLE_Z3(Z3_mk_context)(config);
  SETTLE_Z3(Z3_del_config)(config);
  SETTLE_Z3(Z3_set_error_handler)(z3_, nullptr);  // the usual one ends the program
}

Z3Session::~Z3Session() { SETTLE_Z3(Z3_del_context)(z3_); }

std::string Z3Session::run(const std::string& commands) {
  std::string reply;
  {
    const std::jthread watcher([this](const std::stop_token& is_over) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any pause;
      while (!pause.wait_for(lock, is_over, std::chrono::milliseconds(20),
                             [&] { return is_over.stop_requested(); })) {
        if (context_.stop_reason()) SETTLE_Z3(Z3_interrupt)(z3_);
      }
    });
    reply = SETTLE_Z3(Z3_eval_smtlib2_string)(z3_, commands.c_str());
  }
  context_.poll();
  if (const std::size_t error = reply.find("(error "); error != std::string::npos)
    throw NoProof("Z3 has failed: " + reply.substr(error, reply.find('\n', error) - error) + ".");
  return reply;
}

}  // namespace settle::logic
