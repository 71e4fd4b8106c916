#pragma once

#include <Rcpp.h>

#include <vector>

#include "core/executor.h"
#include "embedding/positions.h"
#include "linalg/dense.h"
#include "network/network.h"

// Conversions between R objects and the core's types, shared by the r_*.cpp files.
namespace duase {

// `runner` is the list that run_core() passes: a thread count and a progress callback.
Executor make_executor(const Rcpp::List& runner);

// Borrows the arrays of a `duase_network`, after checking that they are safe to index with.
NetworkView view_network(const Rcpp::List& network, Executor& executor);

// The `edges` field of a `duase_network`.
Rcpp::List wrap_edges(const NetworkView& network);

// Refuses a fit, or something computed from one, whose sizes are not safe to index with.
void require_intact(bool intact);

// Borrows what stored_rows() returns, after checking that it is safe to index with.
Positions view_positions(const Rcpp::List& rows);

// R's indices into `count` items, counted from 0.
std::vector<int> from_zero(std::vector<int> indices, std::size_t count);

Matrix copy_matrix(const Rcpp::NumericMatrix& matrix);
Rcpp::NumericMatrix wrap_matrix(const Matrix& matrix);

}  // namespace duase
