# ansible-playbook -i INVENTORY ansible.yml
- name: Judge every machine
  hosts: all
  gather_facts: false
  ignore_unreachable: true
  vars:
    purpose: run
  tasks:
    - name: Make a folder for the snapshots
      ansible.builtin.tempfile:
        state: directory
      register: folder
      delegate_to: localhost
      run_once: true
    - name: Take a snapshot
      ansible.builtin.command:
        argv: [gpu-doctor, snapshot, --for, "{{ purpose }}"]
      register: snapshot
      changed_when: false
      failed_when: false
    - name: Collect it
      ansible.builtin.copy:
        content: "{{ snapshot.stdout | default('') }}"
        dest: "{{ folder.path }}/{{ inventory_hostname }}.json"
        mode: "0644"
      delegate_to: localhost
    - name: Judge the snapshots
      ansible.builtin.command:
        argv: [gpu-doctor, check, --from, "{{ folder.path }}", --expect-machines, "{{ ansible_play_hosts_all | length }}"]
      register: verdict
      changed_when: false
      failed_when: false
      delegate_to: localhost
      run_once: true
    - name: Show the report
      ansible.builtin.debug:
        var: verdict.stdout_lines
      failed_when: verdict.rc != 0
      run_once: true
