#include <optional>

#include "convert.h"
#include "convert_presence.h"
#include "convert_workers.h"
#include "embedding/augment.h"
#include "embedding/completion.h"
#include "embedding/cross_validation.h"
#include "embedding/decomposition.h"

namespace {

// One side of a fit's `rows`, with room for its values.
Rcpp::List allocate_rows(const duase::ActiveSet& set, int d) {
  const auto allocate = [](SEXPTYPE type, std::size_t length) {
    // A failed allocation jumps, which must not skip the destructors that stop the threads.
    return Rcpp::unwindProtect([&] { return Rf_allocVector(type, static_cast<R_xlen_t>(length)); });
  };
  Rcpp::NumericVector offsets = allocate(REALSXP, set.starts.size());
  Rcpp::IntegerVector node = allocate(INTSXP, set.size());
  Rcpp::NumericVector values = allocate(REALSXP, set.size() * d);
  set.describe(offsets.begin(), node.begin());
  duase::prefer_large_pages(values.begin(), set.size() * d * sizeof(double));
  values.attr("dim") = Rcpp::Dimension(set.size(), d);
  return Rcpp::List::create(Rcpp::_["offsets"] = offsets, Rcpp::_["node"] = node,
                            Rcpp::_["values"] = values);
}

// `parts` stand for the edges of the network, if they are there.
duase::Problem make_problem(const duase::NetworkView& network,
                            std::optional<duase::JoinedParts>& parts, const Rcpp::List& settings,
                            duase::Executor& executor) {
  if (Rcpp::as<std::string>(settings["method"]) == "omnibus") {
    return duase::omnibus_problem(network, executor);
  }
  duase::Problem problem =
      parts ? parts->take_problem() : duase::adjacency_problem(network, executor);
  if (!Rcpp::as<bool>(settings["laplacian"])) return problem;
  return duase::laplacian_problem(std::move(problem), executor);
}

Rcpp::RObject as_list(const duase::ResidualNorms& norms) {
  const duase::Columns& source = norms.short_vectors;
  Rcpp::NumericMatrix vectors(Rcpp::unwindProtect(
      [&] { return Rf_allocMatrix(REALSXP, static_cast<int>(source.rows), source.count); }));
  duase::prefer_large_pages(vectors.begin(), source.rows * source.count * sizeof(double));
  duase::copy_columns(source, {vectors.begin(), source.rows, source.rows, source.count});
  return Rcpp::wrap(Rcpp::List::create(
      Rcpp::_["largest"] = norms.largest, Rcpp::_["local"] = norms.local,
      Rcpp::_["diagonal"] = norms.diagonal, Rcpp::_["short_side"] = norms.short_side + 1,
      Rcpp::_["short_norms"] = norms.short_norms, Rcpp::_["short_vectors"] = vectors));
}

// The number of dimensions that a survey's function `choose` gives.
int ask_survey(const Rcpp::List& survey, duase::Decomposition& decomposition,
               const duase::SumsOfSquares& squares, bool has_norms) {
  Rcpp::RObject norms;
  if (has_norms) norms = as_list(decomposition.residual_norms(squares, survey["lacks_diagonal"]));
  return Rcpp::as<int>(Rcpp::as<Rcpp::Function>(survey["choose"])(decomposition.values(), norms));
}

}  // namespace

duase::NetworkView duase::prepare_view(NetworkView view, const Rcpp::List& settings,
                                       Network& augmented, Executor& executor) {
  if (Rcpp::as<bool>(settings["augment"])) {
    augmented = augment_diagonal(view, executor);
    view = augmented.view();
  }
  if (Rcpp::as<bool>(settings["laplacian"])) check_laplacian_weights(view);
  const auto unfolding = Rcpp::as<std::string>(settings["unfolding"]);
  if (unfolding == "long") return stacked(view, kLeft);
  return unfolding == "wide" ? stacked(view, kRight) : view;
}

// Finds `count` singular values. `keep` is the number of dimensions to return, or a survey: what
// survey_settings() gives, a function to `choose` that number from the values and the residual
// norms, and one for the number that it has `found`, whether or not it keeps them. After a rough
// survey, only the values that are kept are found and returned. `unsettled` is what
// fill_absent_cells() returns. The edges are the network's if `products` is NULL, and else those
// that worker_products() reaches.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_decompose(const Rcpp::List& network, SEXP products, const Rcpp::List& settings,
                         int count, const Rcpp::RObject& keep, int max_iterations,
                         const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  duase::Network augmented;
  const duase::NetworkView view =
      duase::prepare_view(duase::view_network(network, executor), settings, augmented, executor);
  std::unique_ptr<duase::Courier> courier;
  std::optional<duase::JoinedParts> parts;
  if (!Rf_isNull(products)) {
    courier = duase::make_courier(products);
    parts.emplace(view.shape, *courier, executor);
  }
  duase::Problem problem = make_problem(view, parts, settings, executor);
  const auto squares = [&](double unit) {
    return parts ? parts->sums_of_squares(problem, unit, executor)
                 : duase::sums_of_squares(view, problem, unit, executor);
  };
  const bool has_norms = Rcpp::as<std::string>(settings["unfolding"]) != "omnibus";
  const duase::SolverOptions exact{Rcpp::as<double>(settings["tol"]), max_iterations};
  const bool is_survey = Rf_isNewList(keep) != 0;
  duase::SolverOptions first = exact;
  if (is_survey) first.slack = Rcpp::as<double>(Rcpp::List(keep)["slack"]);
  std::optional<duase::Decomposition> decomposition;
  int d = is_survey ? 0 : Rcpp::as<int>(keep);
  double unsettled = 0;
  if (network.containsElementNamed("presence") && view.shape.times > 1) {
    const duase::Presence senders = duase::copy_presence(
        Rcpp::as<Rcpp::List>(network["presence"])["from"], view.shape.senders, view.shape.times);
    const auto rule = [&](duase::Decomposition& rough) {
      if (!is_survey) return count;
      const Rcpp::List survey(keep);
      d = ask_survey(survey, rough, squares, true);
      return std::max(d, Rcpp::as<int>(Rcpp::as<Rcpp::Function>(survey["found"])()));
    };
    unsettled =
        duase::fill_absent_cells(problem, senders, count, rule, first, decomposition, executor);
  }
  if (!decomposition) {
    decomposition.emplace(problem, count, first, executor);
    if (is_survey) d = ask_survey(Rcpp::List(keep), *decomposition, squares, has_norms);
  }
  if (d > 0 && first.slack > 0) decomposition->sharpen(d, exact);
  const Rcpp::List left = allocate_rows(problem.active[duase::kLeft], d);
  const Rcpp::List right = allocate_rows(problem.active[duase::kRight], d);
  if (d > 0) decomposition->write_positions(d, {REAL(left["values"]), REAL(right["values"])});
  return Rcpp::List::create(Rcpp::_["values"] = decomposition->values(),
                            Rcpp::_["signs"] = decomposition->signs(), Rcpp::_["left"] = left,
                            Rcpp::_["right"] = right, Rcpp::_["unsettled"] = unsettled);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_held_out_errors(const Rcpp::List& network, int max_d, int seed,
                                        const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  return duase::held_out_errors(duase::view_network(network, executor), max_d,
                                Rcpp::as<bool>(network["directed"]), seed, executor);
}
