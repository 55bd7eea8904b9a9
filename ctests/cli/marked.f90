! SPDX-License-Identifier: BSD-3-Clause
! Regions from Fortran, one with a padded name.
program marked
  implicit none
  character(len=20) :: name = "fill"
  real(8), allocatable, volatile :: field(:, :)
  integer :: i

  allocate (field(500000, 3))
  call evfit_region_begin("outer")
  do i = 1, 3
    call evfit_region_begin(name)
    field(:, i) = i
    call evfit_region_end("fill")
  end do
  call evfit_region_end("outer")
end program marked
