#include <optional>

#include "convert.h"
#include "convert_presence.h"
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

duase::Problem make_problem(const duase::NetworkView& network, const Rcpp::List& settings,
                            duase::Executor& executor) {
  if (Rcpp::as<std::string>(settings["method"]) == "omnibus") {
    return duase::omnibus_problem(network, executor);
  }
  return Rcpp::as<bool>(settings["laplacian"]) ? duase::laplacian_problem(network, executor)
                                               : duase::adjacency_problem(network, executor);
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
               const duase::NetworkView& view, bool has_norms) {
  Rcpp::RObject norms;
  if (has_norms) norms = as_list(decomposition.residual_norms(view, survey["lacks_diagonal"]));
  return Rcpp::as<int>(Rcpp::as<Rcpp::Function>(survey["choose"])(decomposition.values(), norms));
}

}  // namespace

// Finds `count` singular values. `keep` is the number of dimensions to return, or a survey: what
// survey_settings() gives, a function to `choose` that number from the values and the residual
// norms, and one for the number that it has `found`, whether or not it keeps them. After a rough
// survey, only the values that are kept are found and returned. `unsettled` is what
// fill_absent_cells() returns.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_decompose(const Rcpp::List& network, const Rcpp::List& settings, int count,
                         const Rcpp::RObject& keep, int max_iterations, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  duase::NetworkView view = duase::view_network(network, executor);
  duase::Network augmented;
  if (Rcpp::as<bool>(settings["augment"])) {
    augmented = duase::augment_diagonal(view, executor);
    view = augmented.view();
  }
  const auto unfolding = Rcpp::as<std::string>(settings["unfolding"]);
  if (unfolding == "long") view = duase::stacked(view, duase::kLeft);
  if (unfolding == "wide") view = duase::stacked(view, duase::kRight);

  duase::Problem problem = make_problem(view, settings, executor);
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
      d = ask_survey(survey, rough, view, true);
      return std::max(d, Rcpp::as<int>(Rcpp::as<Rcpp::Function>(survey["found"])()));
    };
    unsettled =
        duase::fill_absent_cells(problem, senders, count, rule, first, decomposition, executor);
  }
  if (!decomposition) {
    decomposition.emplace(problem, count, first, executor);
    if (is_survey) d = ask_survey(Rcpp::List(keep), *decomposition, view, unfolding != "omnibus");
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
