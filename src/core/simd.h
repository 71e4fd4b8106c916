#pragma once

#include <cstring>
#include <type_traits>

// Kernels are written once, for any vector width, and compiled for each instruction set here.
// Windows is left out because its GCC does not align the stack for wide vectors.
#if defined(__x86_64__) && !defined(_WIN32)
#define DUASE_WIDE_VECTORS 1
#endif

// Marks a kernel, and all that it calls, so that it takes on its caller's instruction set.
#define DUASE_INLINE __attribute__((always_inline))

namespace duase {

template <int kWidth, typename T>
struct VectorOf {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias.
  typedef T Type __attribute__((vector_size(kWidth * sizeof(T))));
};

template <int kWidth, typename T = double>
using Vector = typename VectorOf<kWidth, T>::Type;

template <typename V>
DUASE_INLINE inline void load(V& vector, const double* source) {
  std::memcpy(&vector, source, sizeof vector);
}

template <typename V>
DUASE_INLINE inline void store(const V& vector, double* target) {
  std::memcpy(target, &vector, sizeof vector);
}

template <typename V>
DUASE_INLINE inline void add_to(double* target, const V& term) {
  V sum;
  load(sum, target);
  sum += term;
  store(sum, target);
}

// Calls kernel(flag) with the flag as a constant, so that no loop in the kernel tests it.
template <typename Kernel>
DUASE_INLINE inline void with_constant(bool flag, const Kernel& kernel) {
  flag ? kernel(std::true_type()) : kernel(std::false_type());
}

template <int kWidth>
DUASE_INLINE inline double sum_of_lanes(const Vector<kWidth>& vector) {
  double sum = 0;
#pragma GCC unroll 8
  for (int lane = 0; lane < kWidth; ++lane) sum += vector[lane];
  return sum;
}

// Calls step(begin), ..., step(end - 1) in blocks of a fixed length, the only loops that GCC turns
// into vector code at R's level of optimisation. The steps must not branch.
template <typename Step>
DUASE_INLINE inline void for_each_in_blocks(std::size_t begin, std::size_t end, const Step& step) {
  constexpr std::size_t kBlock = 64;
  for (; begin + kBlock <= end; begin += kBlock) {
    for (std::size_t offset = 0; offset < kBlock; ++offset) step(begin + offset);
  }
  for (; begin < end; ++begin) step(begin);
}

constexpr int kWidestVector = 8;

// Doubles per vector on this processor: 2, 4 or 8. DUASE_VECTOR_WIDTH can lower it.
int vector_width();

#ifdef DUASE_WIDE_VECTORS
template <typename Kernel>
__attribute__((target("avx512f,avx512vl,avx2,fma"))) void run_with_avx512(const Kernel& kernel) {
  kernel(std::integral_constant<int, 8>());
}

template <typename Kernel>
__attribute__((target("avx2,fma"))) void run_with_avx2(const Kernel& kernel) {
  kernel(std::integral_constant<int, 4>());
}
#endif

// Calls a kernel of the form [&](auto width) DUASE_INLINE { Vector<width> ... }.
template <typename Kernel>
void run_vectorised(const Kernel& kernel) {
#ifdef DUASE_WIDE_VECTORS
  if (vector_width() == 8) return run_with_avx512(kernel);
  if (vector_width() == 4) return run_with_avx2(kernel);
#endif
  kernel(std::integral_constant<int, 2>());
}

}  // namespace duase
