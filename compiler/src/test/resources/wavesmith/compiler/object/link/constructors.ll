; Each function appends its digit to a number, which so records the order of the calls.

@digits = addrspace(1) global i32 9
@llvm.global_ctors = appending addrspace(1) global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @two, ptr null },
  { i32, ptr, ptr } { i32 65535, ptr @three, ptr null },
  { i32, ptr, ptr } { i32 101, ptr @one, ptr null }]
@llvm.global_dtors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @one, ptr null }]

define internal void @append(i32 %digit) {
  %old = load i32, ptr addrspace(1) @digits
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr addrspace(1) @digits
  ret void
}

define internal void @one() noinline {
  call void @append(i32 1)
  ret void
}

define internal void @two() {
  call void @append(i32 2)
  ret void
}

define internal void @three() {
  call void @append(i32 3)
  ret void
}

define amdgpu_kernel void @read(ptr addrspace(1) inreg %out) {
  %digits = load i32, ptr addrspace(1) @digits
  store i32 %digits, ptr addrspace(1) %out
  ret void
}
