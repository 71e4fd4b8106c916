#include "convert.h"

#include <algorithm>
#include <climits>

#include "core/error.h"

namespace duase {
namespace {

[[noreturn]] void refuse_damaged() {
  throw Error("The network's fields were edited or cut short. Build it again with as_multiplex().");
}

SEXP field(const Rcpp::List& list, const char* name, int type) {
  if (!list.containsElementNamed(name)) refuse_damaged();
  SEXP value = list[name];
  if (TYPEOF(value) != type) refuse_damaged();
  return value;
}

int count_labels(const Rcpp::List& network, const char* name) {
  const R_xlen_t count = Rf_xlength(field(network, name, STRSXP));
  if (count > INT_MAX) refuse_damaged();
  return static_cast<int>(count);
}

}  // namespace

Executor make_executor(const Rcpp::List& runner) {
  const Rcpp::Function report = runner["report"];
  return Executor(Rcpp::as<int>(runner["threads"]), [report](double fraction) {
    Rcpp::checkUserInterrupt();
    report(fraction);
  });
}

NetworkView view_network(const Rcpp::List& network, Executor& executor) {
  const Shape shape{count_labels(network, "senders"), count_labels(network, "receivers"),
                    count_labels(network, "layers"), count_labels(network, "times")};
  const Rcpp::List edges = field(network, "edges", VECSXP);
  if (edges.inherits("duase_held_edges")) {
    Rcpp::Function("refuse_held_edges", Rcpp::Environment::namespace_env("duase"))(edges);
  }
  SEXP offsets = field(edges, "offsets", REALSXP);
  SEXP from = field(edges, "from", INTSXP);
  SEXP to = field(edges, "to", INTSXP);
  const bool weighted = edges.containsElementNamed("weight") && !Rf_isNull(edges["weight"]);
  SEXP weights = weighted ? field(edges, "weight", REALSXP) : R_NilValue;

  const R_xlen_t count = Rf_xlength(from);
  if (Rf_xlength(to) != count || (weighted && Rf_xlength(weights) != count) ||
      static_cast<std::size_t>(Rf_xlength(offsets)) != shape.slices() + 1) {
    refuse_damaged();
  }
  const std::optional<NetworkView> view = checked(
      {shape, REAL(offsets), INTEGER(from), INTEGER(to), weighted ? REAL(weights) : nullptr}, count,
      executor);
  if (!view) refuse_damaged();
  return *view;
}

Rcpp::List wrap_edges(const NetworkView& network) {
  const std::size_t count = network.edges();
  Rcpp::RObject weights;
  if (network.weights != nullptr) {
    weights = Rcpp::NumericVector(network.weights, network.weights + count);
  }
  return Rcpp::List::create(
      Rcpp::_["offsets"] =
          Rcpp::NumericVector(network.offsets, network.offsets + network.shape.slices() + 1),
      Rcpp::_["from"] = Rcpp::IntegerVector(network.from, network.from + count),
      Rcpp::_["to"] = Rcpp::IntegerVector(network.to, network.to + count),
      Rcpp::_["weight"] = weights);
}

void require_intact(bool intact) {
  if (!intact)
    throw Error("The fit or its distances were edited or cut short. Compute them again.");
}

Positions view_positions(const Rcpp::List& rows) {
  const auto part = [&](const char* name, int type) {
    require_intact(rows.containsElementNamed(name));
    SEXP value = rows[name];
    require_intact(TYPEOF(value) == type);
    return value;
  };
  SEXP offsets = part("offsets", REALSXP);
  SEXP node = part("node", INTSXP);
  SEXP values = part("values", REALSXP);
  const R_xlen_t nodes = Rf_xlength(part("nodes", STRSXP));
  const R_xlen_t slices = Rf_xlength(part("slices", STRSXP));
  require_intact(Rf_isMatrix(values) != 0 && Rf_nrows(values) == Rf_xlength(node) &&
                 Rf_ncols(values) > 0 && nodes > 0 && slices > 0 &&
                 Rf_xlength(offsets) == slices + 1);
  const Positions positions{static_cast<std::size_t>(nodes),
                            Rf_ncols(values),
                            static_cast<std::size_t>(slices),
                            REAL(offsets),
                            INTEGER(node),
                            REAL(values)};
  require_intact(is_intact(positions, Rf_xlength(node)));
  return positions;
}

std::vector<int> from_zero(std::vector<int> indices, std::size_t count) {
  for (int& index : indices) {
    require_intact(index >= 1 && static_cast<std::size_t>(index) <= count);
    --index;
  }
  return indices;
}

Matrix copy_matrix(const Rcpp::NumericMatrix& matrix) {
  Matrix copy(matrix.nrow(), matrix.ncol());
  std::copy(matrix.begin(), matrix.end(), copy.data());
  return copy;
}

Rcpp::NumericMatrix wrap_matrix(const Matrix& matrix) {
  return {matrix.rows(), matrix.columns(), matrix.data()};
}

}  // namespace duase
