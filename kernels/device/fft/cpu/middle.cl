// The plain transforms along y of a 3D grid, on a CPU (lanes.cl).

#include "kernels/device/fft/cpu/lanes.cl"

kernel ALONE void middle_forward(WORK) {
    local value lines[LENGTH];
    global value* own = work + work_index(get_group_id(0), 0, 0);
    to_modes(lines, own, 1, tables + TABLE);
    for (uint m = 0; m < LENGTH; ++m) own[m] = lines[place_of(m)];
}

kernel ALONE void middle_inverse(WORK) {
    local value lines[LENGTH];
    global value* own = work + work_index(get_group_id(0), 0, 0);
    for (uint m = 0; m < LENGTH; ++m) lines[place_of(m)] = own[m];
    from_modes(lines, own, 1, tables + TABLE);
}
