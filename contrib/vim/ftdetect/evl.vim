autocmd BufNewFile,BufRead *.evl setlocal filetype=evl
