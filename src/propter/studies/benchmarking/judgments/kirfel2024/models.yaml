- name: fixed_conjunctive_negative
  goal: prevent
  effect: e
  variables:
    abnormal: {value: 1, prior: 0.2}
    normal: {value: 1, prior: 0.8}
    e: abnormal and normal
- name: fixed_conjunctive_positive
  goal: repeat
  effect: e
  variables:
    abnormal: {value: 1, prior: 0.2}
    normal: {value: 1, prior: 0.8}
    e: abnormal and normal
- name: fixed_disjunctive_negative
  goal: prevent
  effect: e
  variables:
    abnormal: {value: 1, prior: 0.2}
    normal: {value: 1, prior: 0.8}
    e: abnormal or normal
- name: fixed_disjunctive_positive
  goal: repeat
  effect: e
  variables:
    abnormal: {value: 1, prior: 0.2}
    normal: {value: 1, prior: 0.8}
    e: abnormal or normal
- name: hard_conjunctive_negative
  goal: prevent
  effect: e
  variables:
    abnormal: {value: 1, prior: 0.2}
    normal: {value: 1, prior: 0.8}
    e: abnormal and normal
- name: hard_conjunctive_positive
  goal: repeat
  effect: e
  variables:
    abnormal: {value: 1, prior: 0.2}
    normal: {value: 1, prior: 0.8}
    e: abnormal and normal
- name: hard_disjunctive_negative
  goal: prevent
  effect: e
  variables:
    abnormal: {value: 1, prior: 0.2}
    normal: {value: 1, prior: 0.8}
    e: abnormal or normal
- name: hard_disjunctive_positive
  goal: repeat
  effect: e
  variables:
    abnormal: {value: 1, prior: 0.2}
    normal: {value: 1, prior: 0.8}
    e: abnormal or normal
- name: soft_conjunctive_negative
  goal: prevent
  effect: e
  variables:
    abnormal: {value: 1, prior: 0.2}
    normal: {value: 1, prior: 0.8}
    e: abnormal and normal
- name: soft_conjunctive_positive
  goal: repeat
  effect: e
  variables:
    abnormal: {value: 1, prior: 0.2}
    normal: {value: 1, prior: 0.8}
    e: abnormal and normal
- name: soft_disjunctive_negative
  goal: prevent
  effect: e
  variables:
    abnormal: {value: 1, prior: 0.2}
    normal: {value: 1, prior: 0.8}
    e: abnormal or normal
- name: soft_disjunctive_positive
  goal: repeat
  effect: e
  variables:
    abnormal: {value: 1, prior: 0.2}
    normal: {value: 1, prior: 0.8}
    e: abnormal or normal
