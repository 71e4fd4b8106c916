#include "convert.h"
#include "convert_presence.h"
#include "series/node_ties.h"

// See tally_ties() in R/node-series.R. `basis` is d x partners, and the runs may both be NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_tally_ties(const Rcpp::List& network, bool as_sender, const std::vector<int>& nodes,
                          const Rcpp::NumericMatrix& basis, const std::vector<int>& layers,
                          const std::vector<double>& scales, SEXP own_runs, SEXP partner_runs,
                          const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  const duase::Shape& shape = view.shape;
  const int own = as_sender ? shape.senders : shape.receivers;
  const int partners = as_sender ? shape.receivers : shape.senders;
  duase::require_intact(basis.ncol() == partners && static_cast<int>(scales.size()) == shape.times);
  duase::TieQuestion question{as_sender,
                              duase::from_zero(nodes, own),
                              duase::copy_matrix(basis),
                              duase::from_zero(layers, shape.layers),
                              scales,
                              {},
                              {}};
  if (!Rf_isNull(own_runs)) {
    question.own = duase::copy_presence(own_runs, own, shape.times);
    question.partners = duase::copy_presence(partner_runs, partners, shape.times);
  }
  const int count = question.features() * static_cast<int>(nodes.size());
  Rcpp::NumericMatrix values(shape.times, count);
  Rcpp::NumericMatrix sampling(shape.times, count);
  Rcpp::NumericVector floors(count);
  Rcpp::NumericVector lumps(count);
  duase::tally_ties(view, question, executor,
                    {values.begin(), sampling.begin(), floors.begin(), lumps.begin()});
  return Rcpp::List::create(Rcpp::_["values"] = values, Rcpp::_["sampling"] = sampling,
                            Rcpp::_["floors"] = floors, Rcpp::_["lumps"] = lumps);
}
