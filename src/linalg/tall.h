#pragma once

#include <cstddef>

#include "core/buffer.h"
#include "core/executor.h"
#include "linalg/dense.h"

namespace duase {

// Consecutive columns of a TallMatrix.
struct Columns {
  double* data = nullptr;
  std::size_t rows = 0;
  std::size_t stride = 0;
  int count = 0;

  double* operator[](int column) const { return data + stride * column; }
  Columns part(int first, int how_many) const { return {(*this)[first], rows, stride, how_many}; }
};

// A few long columns, uninitialised but for the zeros that pad each to whole vectors.
class TallMatrix {
 public:
  TallMatrix() = default;
  TallMatrix(std::size_t rows, int count);

  const Columns& all() const { return columns_; }
  Columns part(int first, int count) const { return columns_.part(first, count); }
  int count() const { return columns_.count; }

 private:
  Buffer<double> values_;
  Columns columns_;
};

// a' b
Matrix inner_products(const Columns& a, const Columns& b, Executor& executor);

// Adds a' b to the top left corner of `sum`.
void add_inner_products(const Columns& a, const Columns& b, Executor& executor, Matrix& sum);

// target = source weights. The target may be part of the source.
void combine(const Columns& source, const Matrix& weights, const Columns& target,
             Executor& executor);

void copy_columns(const Columns& source, const Columns& target);

}  // namespace duase
