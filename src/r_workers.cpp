#include <cstring>
#include <optional>

#ifndef _WIN32
#include <unistd.h>
#endif

#include "convert.h"
#include "convert_workers.h"
#include "core/error.h"

namespace {

SEXP allocate(SEXPTYPE type, std::size_t length) {
  // A failed allocation jumps, which must not skip the destructors that stop the threads.
  return Rcpp::unwindProtect([&] { return Rf_allocVector(type, static_cast<R_xlen_t>(length)); });
}

void require_whole(bool is_whole) {
  if (!is_whole) throw duase::Error("A message to or from a worker is damaged.");
}

// A message has been copied by the time that the next is written, so its room can serve again.
// Fresh memory would cost as much as sending it.
SEXP reuse(SEXP room, std::size_t length) {
  const bool fits = !Rf_isNull(room) && static_cast<std::size_t>(Rf_xlength(room)) == length;
  return fits ? room : allocate(REALSXP, length);
}

// For integers that R has no type for.
template <typename T>
Rcpp::RawVector as_bytes(const std::vector<T>& items) {
  Rcpp::RawVector bytes = allocate(RAWSXP, items.size() * sizeof(T));
  if (!items.empty()) std::memcpy(bytes.begin(), items.data(), items.size() * sizeof(T));
  return bytes;
}

template <typename T>
std::vector<T> from_bytes(const Rcpp::RawVector& bytes) {
  std::vector<T> items(bytes.size() / sizeof(T));
  if (!items.empty()) std::memcpy(items.data(), bytes.begin(), items.size() * sizeof(T));
  return items;
}

class CallbackCourier : public duase::Courier {
 public:
  explicit CallbackCourier(const Rcpp::List& callbacks) : callbacks_(callbacks) {}

  std::vector<duase::Outline> outlines() override {
    std::vector<duase::Outline> outlines;
    for (const Rcpp::List part : Rcpp::List(callback("outline")())) {
      outlines.push_back(
          {{from_bytes<std::uint32_t>(part["left"]), from_bytes<std::uint32_t>(part["right"])},
           Rcpp::as<std::size_t>(part["edges"]),
           Rcpp::as<double>(part["magnitude"]),
           from_bytes<std::uint64_t>(part["asymmetry"]).at(0)});
    }
    questions_ = Rcpp::List(outlines.size());
    return outlines;
  }

  void open(const duase::Terms& terms) override {
    callback("open")(terms.lanes, terms.short_side == duase::kLeft, terms.magnitude);
  }

  double* question(std::size_t part, std::size_t length) override {
    questions_.at(part) = reuse(questions_.at(part), length);
    return REAL(questions_.at(part));
  }

  void ask(duase::Request request) override {
    answers_ = Rcpp::List();
    answers_ = callback("ask")(static_cast<int>(request), questions_);
  }

  const double* answer(std::size_t part, std::size_t length) override {
    SEXP numbers = answers_.at(part);
    require_whole(TYPEOF(numbers) == REALSXP &&
                  static_cast<std::size_t>(Rf_xlength(numbers)) == length);
    return REAL(numbers);
  }

 private:
  Rcpp::Function callback(const char* name) const { return callbacks_[name]; }

  Rcpp::List callbacks_;
  Rcpp::List questions_;
  Rcpp::List answers_;
};

// What a worker keeps from one question to the next.
struct HeldPart {
  duase::Network augmented;
  duase::NetworkView view;
  std::optional<duase::Part> part;
  Rcpp::RObject answer;
};

}  // namespace

std::unique_ptr<duase::Courier> duase::make_courier(const Rcpp::List& callbacks) {
  return std::make_unique<CallbackCourier>(callbacks);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_split_edges(const Rcpp::List& network, int parts, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  Rcpp::List shares;
  for (const duase::Network& share : duase::split_by_receiver(
           duase::view_network(network, executor), std::max(parts, 1), executor)) {
    shares.push_back(duase::wrap_edges(share.view()));
  }
  return shares;
}

// The `held` part, which keeps the network alive, and its `outline`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_hold_part(const Rcpp::List& network, const Rcpp::List& settings,
                         const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  Rcpp::XPtr<HeldPart> held(new HeldPart, true, R_NilValue, network);
  held->view = duase::prepare_view(duase::view_network(network, executor), settings,
                                   held->augmented, executor);
  const duase::Outline outline = duase::outline_part(held->view, executor);
  return Rcpp::List::create(
      Rcpp::_["held"] = held,
      Rcpp::_["outline"] = Rcpp::List::create(
          Rcpp::_["left"] = as_bytes(outline.ids[duase::kLeft]),
          Rcpp::_["right"] = as_bytes(outline.ids[duase::kRight]), Rcpp::_["edges"] = outline.edges,
          Rcpp::_["magnitude"] = outline.magnitude,
          Rcpp::_["asymmetry"] = as_bytes(std::vector<std::uint64_t>{outline.asymmetry})));
}

// [[Rcpp::export(rng = false)]]
void cpp_open_part(SEXP pointer, int lanes, bool is_left_short, double magnitude,
                   const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const Rcpp::XPtr<HeldPart> held(pointer);
  const duase::Terms terms{lanes, is_left_short ? duase::kLeft : duase::kRight, magnitude};
  held->part.emplace(held->view, terms, executor);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_ask_part(SEXP pointer, int request, const Rcpp::NumericVector& question,
                  const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const Rcpp::XPtr<HeldPart> held(pointer);
  duase::Part& part = held->part.value();
  const auto asked = static_cast<duase::Request>(request);
  const std::size_t length = part.answer_length(asked, question.size());
  held->answer = reuse(held->answer, length);
  if (length > 0) {
    part.answer(asked, question.begin(), question.size(), REAL(held->answer), executor);
  }
  return held->answer;
}

// [[Rcpp::export(rng = false)]]
void cpp_close_part(SEXP pointer) { Rcpp::XPtr<HeldPart>(pointer).release(); }

// Windows has no such groups.
// [[Rcpp::export(rng = false)]]
int cpp_process_group() {
#ifdef _WIN32
  return 0;
#else
  return getpgrp();
#endif
}

// [[Rcpp::export(rng = false)]]
void cpp_leave_process_group() {
#ifndef _WIN32
  setpgid(0, 0);
#endif
}
