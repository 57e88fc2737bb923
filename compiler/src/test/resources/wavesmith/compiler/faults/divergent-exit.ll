define i32 @f(i32 %lane) {
entry:
  %limit = urem i32 %lane, 7
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %limit
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %next
}
