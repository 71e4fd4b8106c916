// Eigen's decompositions are slow to compile, so only this folder instantiates them.
#include "linalg/dense.h"

#define EIGEN_DONT_PARALLELIZE
#define EIGEN_PERMANENTLY_DISABLE_STUPID_WARNINGS
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>

#include "core/error.h"

namespace duase {
namespace {

Eigen::Map<const Eigen::MatrixXd> mapped(const Matrix& matrix) {
  return {matrix.data(), matrix.rows(), matrix.columns()};
}

Matrix copied(const Eigen::MatrixXd& source) {
  Matrix result(static_cast<int>(source.rows()), static_cast<int>(source.cols()));
  std::copy_n(source.data(), source.size(), result.data());
  return result;
}

}  // namespace

Matrix Matrix::resized(int rows, int columns) const {
  Matrix result(rows, columns);
  for (int column = 0; column < std::min(columns, columns_); ++column) {
    std::copy_n(data() + index(0, column), std::min(rows, rows_),
                result.data() + result.index(0, column));
  }
  return result;
}

Matrix product(const Matrix& a, const Matrix& b) {
  return copied(mapped(a).lazyProduct(mapped(b)));
}

Matrix transposed(const Matrix& matrix) { return copied(mapped(matrix).transpose()); }

Matrix qr_triangle(const Matrix& matrix) {
  const Eigen::HouseholderQR<Eigen::MatrixXd> qr(mapped(matrix));
  return copied(qr.matrixQR().topRows(matrix.columns()).triangularView<Eigen::Upper>());
}

bool factor_cholesky(double* matrix, int size) {
  Eigen::Map<Eigen::MatrixXd> entries(matrix, size, size);
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factor(entries);
  return factor.info() == Eigen::Success && !entries.diagonal().hasNaN();
}

Eigenpairs symmetric_eigen(const Matrix& matrix) {
  const int size = matrix.rows();
  const Eigen::MatrixXd lower = mapped(matrix).transpose();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(lower);
  if (solver.info() != Eigen::Success) {
    throw Error("An eigendecomposition failed. Check for values that are not finite.");
  }
  Eigenpairs pairs{std::vector<double>(size), Matrix(size, size)};
  for (int rank = 0; rank < size; ++rank) {
    pairs.values[rank] = solver.eigenvalues()[size - 1 - rank];
    std::copy_n(&solver.eigenvectors()(0, size - 1 - rank), size, &pairs.vectors(0, rank));
  }
  return pairs;
}

}  // namespace duase
