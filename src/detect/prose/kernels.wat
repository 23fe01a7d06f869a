;; The networks' matrix products, which JavaScript does about ten times slower for want of SIMD.
;; `npm run generate` compiles this to model/kernels.wasm.
;;
;; Arrays are float32, given by byte address. A matrix is stored column by column, and its biases follow as one more
;; column. The number of rows is a multiple of 8.
(module
  ;; It never grows, so that views of it stay valid.
  (memory (export "memory") 64 64)

  ;; output = matrix × input + biases
  (func (export "multiply") (param $matrix i32) (param $rows i32) (param $columns i32) (param $input i32) (param $output i32)
    (local $stride i32) (local $inputEnd i32) (local $row i32) (local $weight i32) (local $next i32)
    (local $value v128) (local $low v128) (local $high v128)
    (local.set $stride (i32.shl (local.get $rows) (i32.const 2)))
    (local.set $inputEnd (i32.add (local.get $input) (i32.shl (local.get $columns) (i32.const 2))))
    (loop $eightRows
      (local.set $low (v128.const f32x4 0 0 0 0))
      (local.set $high (v128.const f32x4 0 0 0 0))
      (local.set $weight (i32.add (local.get $matrix) (local.get $row)))
      (local.set $next (local.get $input))
      (loop $column
        (local.set $value (v128.load32_splat (local.get $next)))
        (local.set $low (f32x4.add (local.get $low) (f32x4.mul (local.get $value) (v128.load (local.get $weight)))))
        (local.set $high (f32x4.add (local.get $high) (f32x4.mul (local.get $value) (v128.load offset=16 (local.get $weight)))))
        (local.set $weight (i32.add (local.get $weight) (local.get $stride)))
        (br_if $column (i32.lt_u (local.tee $next (i32.add (local.get $next) (i32.const 4))) (local.get $inputEnd))))
      (local.set $next (i32.add (local.get $output) (local.get $row)))
      (v128.store (local.get $next) (f32x4.add (local.get $low) (v128.load (local.get $weight))))
      (v128.store offset=16 (local.get $next) (f32x4.add (local.get $high) (v128.load offset=16 (local.get $weight))))
      (br_if $eightRows (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 32))) (local.get $stride)))))

  ;; For training: gradients += errors × inputᵀ, and inputErrors += matrixᵀ × errors. It leaves the biases out.
  (func (export "propagate") (param $matrix i32) (param $gradients i32) (param $rows i32) (param $columns i32)
    (param $input i32) (param $errors i32) (param $inputErrors i32)
    (local $errorsEnd i32) (local $next i32) (local $value v128) (local $error v128) (local $sum v128)
    (local.set $errorsEnd (i32.add (local.get $errors) (i32.shl (local.get $rows) (i32.const 2))))
    (loop $column
      (local.set $value (v128.load32_splat (local.get $input)))
      (local.set $sum (v128.const f32x4 0 0 0 0))
      (local.set $next (local.get $errors))
      (loop $fourRows
        (local.set $error (v128.load (local.get $next)))
        (v128.store (local.get $gradients)
          (f32x4.add (v128.load (local.get $gradients)) (f32x4.mul (local.get $value) (local.get $error))))
        (local.set $sum (f32x4.add (local.get $sum) (f32x4.mul (v128.load (local.get $matrix)) (local.get $error))))
        (local.set $gradients (i32.add (local.get $gradients) (i32.const 16)))
        (local.set $matrix (i32.add (local.get $matrix) (i32.const 16)))
        (br_if $fourRows (i32.lt_u (local.tee $next (i32.add (local.get $next) (i32.const 16))) (local.get $errorsEnd))))
      (f32.store (local.get $inputErrors)
        (f32.add (f32.load (local.get $inputErrors))
          (f32.add (f32.add (f32x4.extract_lane 0 (local.get $sum)) (f32x4.extract_lane 1 (local.get $sum)))
                   (f32.add (f32x4.extract_lane 2 (local.get $sum)) (f32x4.extract_lane 3 (local.get $sum))))))
      (local.set $input (i32.add (local.get $input) (i32.const 4)))
      (local.set $inputErrors (i32.add (local.get $inputErrors) (i32.const 4)))
      (br_if $column (local.tee $columns (i32.sub (local.get $columns) (i32.const 1)))))))
