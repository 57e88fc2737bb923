; Each work item computes its Fibonacci number by recursion; then a constructed global counter is stored and increased.
target triple = "amdgcn-amd-amdhsa"

@counter = addrspace(1) global i32 42
@llvm.global_ctors = appending addrspace(1) global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @construct, ptr null}]

define internal void @construct() {
  atomicrmw add ptr addrspace(1) @counter, i32 1 monotonic
  ret void
}

define internal i32 @recurse(i32 %n) noinline {
  %small = icmp ult i32 %n, 2
  br i1 %small, label %done, label %deeper
deeper:
  %one = sub i32 %n, 1
  %two = sub i32 %n, 2
  %a = call i32 @recurse(i32 %one)
  %b = call i32 @recurse(i32 %two)
  %sum = add i32 %a, %b
  ret i32 %sum
done:
  ret i32 %n
}

define amdgpu_kernel void @fibonacci(ptr addrspace(1) %results) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @recurse(i32 %item)
  %own = getelementptr i32, ptr addrspace(1) %results, i32 %item
  store i32 %result, ptr addrspace(1) %own
  %count = load i32, ptr addrspace(1) @counter
  %last = getelementptr i32, ptr addrspace(1) %results, i32 8
  store i32 %count, ptr addrspace(1) %last
  %next = add i32 %count, 1
  store i32 %next, ptr addrspace(1) @counter
  ret void
}
