# What `cmake --install` puts in place. Building the target berth is enough for it.
include(GNUInstallDirs)

# berth_links(FOLDER TARGET NAME...) installs symbolic links to TARGET, which is in the same folder.
function(berth_links folder target)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
  foreach(name IN LISTS ARGN)
    file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/links/${name} SYMBOLIC)
    install(FILES ${PROJECT_BINARY_DIR}/links/${name} DESTINATION ${folder})
  endforeach()
endfunction()

# There is no link named kube-scheduler: taking its place is the operator's decision.
install(TARGETS berth)
berth_links(${CMAKE_INSTALL_BINDIR} berth kubectl-berth kubectl_complete-berth)

add_custom_command(TARGET berth POST_BUILD COMMAND berth help --man > berth.1 BYPRODUCTS berth.1)
install(FILES ${PROJECT_BINARY_DIR}/berth.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
berth_links(${CMAKE_INSTALL_MANDIR}/man1 berth.1 kubectl-berth.1 kubectl_complete-berth.1)

install(FILES src/cli/help/shells/bash.sh DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME berth)
install(FILES src/cli/help/shells/fish.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d RENAME berth.fish)
install(FILES src/cli/help/shells/zsh.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _berth)

install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/berth)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md SECURITY.md TYPE DOC)
install(DIRECTORY deploy docs examples TYPE DOC)
