define float @twice(float %x) noinline {
  %sum = fadd float %x, %x
  ret float %sum
}
