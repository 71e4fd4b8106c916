#pragma once

#include <cstddef>
#include <vector>

namespace duase {

// A small column-major matrix, zero at first.
class Matrix {
 public:
  Matrix() = default;
  Matrix(int rows, int columns)
      : rows_(rows), columns_(columns), values_(static_cast<std::size_t>(rows) * columns) {}

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  double* data() { return values_.data(); }
  const double* data() const { return values_.data(); }
  double& operator()(int row, int column) { return values_[index(row, column)]; }
  double operator()(int row, int column) const { return values_[index(row, column)]; }

  // The top left corner, padded with zeros where it is larger than this matrix.
  Matrix resized(int rows, int columns) const;

 private:
  std::size_t index(int row, int column) const {
    return row + static_cast<std::size_t>(rows_) * column;
  }

  int rows_ = 0;
  int columns_ = 0;
  std::vector<double> values_;
};

Matrix product(const Matrix& a, const Matrix& b);
Matrix transposed(const Matrix& matrix);

// The square R of the QR factorisation of a matrix with at least as many rows as columns.
Matrix qr_triangle(const Matrix& matrix);

// Replaces a lower triangle by its Cholesky factor, and says if the matrix was positive definite.
bool factor_cholesky(double* matrix, int size);

struct Eigenpairs {
  std::vector<double> values;  // largest first
  Matrix vectors;
};

// Reads the upper triangle.
Eigenpairs symmetric_eigen(const Matrix& matrix);

}  // namespace duase
